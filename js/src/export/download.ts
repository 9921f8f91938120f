/** Have the browser save the blob as a file of this name. */
export function download(blob: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  // The browser does not say when it has read the blob.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
