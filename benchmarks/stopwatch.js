// Times an input event to the end of the first frame that shows a new picture, for any of the
// three widgets. It is loaded into the page before JupyterLab.
(() => {
  let began = null;
  let finish = null;
  let lastPicture = null;

  for (const kind of ["keydown", "pointermove"]) {
    addEventListener(kind, (event) => finish && (began = event.timeStamp), true);
  }

  /** A number that stands for a canvas's picture, or null if it is blank. */
  function fingerprint(canvas) {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const pixels = new Int32Array(data.buffer);
    if (pixels.every((pixel) => pixel === pixels[0])) return null;
    return pixels.reduce((hash, pixel) => (Math.imul(hash, 31) + pixel) | 0, 0);
  }

  /** Called within a frame. A message posted there arrives once the frame has been painted. */
  function drawn(canvas) {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => {
      // Reading a pixel waits for drawing that is still queued.
      canvas?.getContext("2d").getImageData(0, 0, 1, 1);
      const now = performance.now();
      const picture = canvas ? fingerprint(canvas) : now;
      if (picture === null || picture === lastPicture) return;
      lastPicture = picture;
      if (began !== null) finish?.(now - began);
    };
    channel.port2.postMessage(0);
  }

  // jupyter-scatter copies each WebGL frame to a plain canvas.
  const { drawImage, putImageData } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (...args) {
    drawImage.apply(this, args);
    if (this.canvas.isConnected && !this.canvas.closest(".slepwidget")) drawn(this.canvas);
  };

  CanvasRenderingContext2D.prototype.putImageData = function (...args) {
    putImageData.apply(this, args);
    if (lastPicture === null && this.canvas.ariaLabel === "Slepian view") drawn(this.canvas);
  };

  new MutationObserver(([{ target }, ...rest]) => {
    const targets = [target, ...rest.slice(0, 500).map((record) => record.target)];
    // After its first paint, the explorer is timed by the status line, which it writes in the
    // frame that draws the solution.
    const status = targets.find((node) => node.closest?.(".sw-status"));
    if (status) drawn(status.closest(".slepwidget").querySelector("[aria-label='Slepian view']"));
    if (targets.some((node) => node.matches?.(".object_grp"))) requestAnimationFrame(() => drawn());
    // The yardstick of the first picture is a cell that ends in this word.
    const text = document.querySelector(".jp-OutputArea-executeResult .jp-RenderedText");
    if (text?.textContent === "'imported'" && finish) requestAnimationFrame(() => drawn());
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["transform"] });

  window.stopwatch = {
    forget() {
      lastPicture = null;
    },
    arm() {
      began = null;
      this.result = new Promise((resolve) => {
        finish = (milliseconds) => {
          finish = null;
          resolve(milliseconds);
        };
      });
    },
  };
})();
