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
  const readout = h("span", "widget-readout");
  const update = () => {
    const value = model.get("value");
    input.valueAsNumber = value;
    input.disabled = model.get("disabled");
    readout.textContent = value.toFixed(Number.isInteger(step) ? 0 : 2);
  };
  input.addEventListener("input", () => {
    model.set("value", input.valueAsNumber);
    model.save_changes();
  });
  // JupyterLab would take the keys that move the slider. Some versions see a key before its target.
  const claim = ({ key }: KeyboardEvent) =>
    input.toggleAttribute("data-lm-suppress-shortcuts", /^(Arrow|Page|Home|End)/.test(key));
  window.addEventListener("keydown", claim, { capture: true, signal });
  model.on("change", update);
  signal.addEventListener("abort", () => model.off("change", update));
  update();
  element.append(h("span", "widget-label", name), input, readout);
});
