"""Quick pictures with Pillow, which takes far less time to import than matplotlib."""
