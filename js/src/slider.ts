// The entry point of `Slider` in slepwidget/classroom/controls.py.
import { h } from "./controls/dom";
import { liveWidget } from "./wire/live-widget";

interface Slider {
  description: string;
  value: number;
  min: number;
  max: number;
  step: number;
  disabled: boolean;
}

export default liveWidget<Slider>("slider", (model) => (element, signal) => {
  const name = model.get("description");
  const [min, max, step] = [model.get("min"), model.get("max"), model.get("step")];
  const input = h("input", { type: "range", "aria-label": name, min, max, step });
  const readout = h("input", {
    class: "widget-readout",
    type: "text",
    inputmode: "decimal",
    // JupyterLab would take Enter and the digits as commands.
    "data-lm-suppress-shortcuts": "true",
    "aria-label": `${name}, as a number`,
  });
  const update = () => {
    const value = model.get("value");
    input.valueAsNumber = value;
    input.disabled = readout.disabled = model.get("disabled");
    readout.value = value.toFixed(Number.isInteger(step) ? 0 : 2);
  };
  const send = () => {
    model.set("value", input.valueAsNumber);
    model.save_changes();
  };
  input.addEventListener("input", send);
  readout.addEventListener("focus", () => readout.select());
  const takeTyped = () => {
    const typed = Number(readout.value.replace(",", "."));
    if (readout.value.trim() && Number.isFinite(typed)) {
      // The slider takes the nearest value that it has.
      input.valueAsNumber = typed;
      send();
    }
    update();
  };
  readout.addEventListener("change", takeTyped);
  // JupyterLab cancels the Enter that would end the edit.
  readout.addEventListener("keyup", ({ key }) => key === "Enter" && takeTyped());
  // JupyterLab would take the keys that move the slider. Some versions see a key before its target.
  const claim = ({ key }: KeyboardEvent) =>
    input.toggleAttribute("data-lm-suppress-shortcuts", /^(Arrow|Page|Home|End)/.test(key));
  window.addEventListener("keydown", claim, { capture: true, signal });
  model.on("change", update);
  signal.addEventListener("abort", () => model.off("change", update));
  update();
  element.append(h("span", "widget-label", name), input, readout);
});
