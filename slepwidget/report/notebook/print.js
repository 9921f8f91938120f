// On paper nothing can be unfolded or scrolled, so open each <details> and shrink wide tables.
addEventListener("beforeprint", () => {
  // A4 without its margins, in CSS pixels.
  const PAPER_WIDTH = 680;
  const closed = document.querySelectorAll("details:not([open])");
  const show = (open) => {
    for (const details of closed) details.open = open;
  };
  show(true);
  addEventListener("afterprint", () => show(false), { once: true });
  for (const table of document.querySelectorAll(".output table")) {
    // Measure the table at its narrowest, in the font size that report.css prints it in.
    const style = table.style.cssText;
    table.style.cssText += "; width: min-content; font-size: 8.5pt; zoom: 1";
    const fit = Math.min(1, PAPER_WIDTH / table.offsetWidth);
    table.style.cssText = `${style}; --fit: ${fit}`;
  }
});
