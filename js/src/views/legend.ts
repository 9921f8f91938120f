import { button, h, setPressed } from "../controls/dom";
import type { Coloring, Swatch } from "../render/coloring";
import { css, type Theme } from "../render/colors";
import { formatCount, formatNumber, shortened } from "../state/names";
import { asWeights, combine, modeOf, tally } from "../state/selection";
import type { Context } from "./context";

const AT_MOST = 400;

/** A few evenly spaced colours of a ramp, for a gradient. */
export function stops(ramp: Int32Array): string[] {
  return Array.from({ length: 16 }, (_, i) => css(ramp[i * 17]));
}

/** The texts at the two ends of a ramp. */
export function rampEnds({ ramp, column }: Coloring): string[] {
  return column?.ends ?? (ramp ? [formatNumber(ramp.low, 3), formatNumber(ramp.high, 3)] : []);
}

function scaleOf(coloring: Coloring, theme: Theme): HTMLElement | null {
  const { ramp, wheel } = coloring;
  if (wheel) {
    const disc = h("span", "sw-wheel");
    const hues = `conic-gradient(from 90deg, ${stops(theme.angle).reverse()})`;
    disc.style.background = `radial-gradient(${css(theme.neutral)}, transparent 45%), ${hues}`;
    return disc;
  }
  if (!ramp) return null;
  const bar = h("span", "sw-ramp");
  bar.style.background = `linear-gradient(to right, ${stops(ramp.colors)})`;
  const [low, high] = rampEnds(coloring);
  return h("span", "sw-scale", low, bar, high);
}

/** What the colours and sizes mean. A click on a category aims the lens at it. */
export function legend({ session, look, signal }: Context): HTMLElement {
  const element = h("div", { class: "sw-legend", role: "group", "aria-label": "Legend" });
  let chips: [Swatch, HTMLElement][] = [];
  let expandedFor: string | undefined;
  let drawn: unknown[] = [];

  const markSelected = () => {
    const { weights, brushing } = session.state;
    const { count } = tally(weights);
    for (const [swatch, chip] of chips) {
      const whole = !brushing && count === swatch.count;
      setPressed(
        chip,
        whole && weights.every((weight, node) => weight === 0 || swatch.holds(node)),
      );
    }
  };

  const chipOf = (swatch: Swatch) => {
    const aim = (event: MouseEvent) => {
      session.select(combine(session.state.weights, modeOf(event), swatch.holds));
    };
    const chip = button(shortened(swatch.text, 28), aim, "sw-swatch");
    const dot = h("span", "sw-dot");
    dot.style.background = css(swatch.color);
    chip.prepend(dot);
    chip.title = `Select these ${formatCount(swatch.count)}`;
    return chip;
  };

  const draw = () => {
    const { coloring, sizing, theme } = look.state;
    const { title, swatches, column } = coloring;
    if (column?.name !== expandedFor) expandedFor = undefined;
    const expanded = expandedFor !== undefined;
    const named = swatches.filter(({ color }) => color !== theme.neutral);
    const visible = expanded ? swatches.slice(0, AT_MOST) : named;
    chips = visible.map((swatch) => [swatch, chipOf(swatch)]);
    const hidden = swatches.length - named.length;
    const more = button(expanded ? "fewer" : `${formatCount(hidden)} more`, toggle, "sw-link");
    if (!expanded) more.prepend(h("span", "sw-dot"));
    const unlisted = expanded ? swatches.length - visible.length : 0;
    const weights = coloring.ramp && column && !column.codes && asWeights(column);
    const parts = [
      coloring.wheel && scaleOf(coloring, theme),
      h("span", "sw-legend-title", shortened(title, 40)),
      !coloring.wheel && scaleOf(coloring, theme),
      ...chips.slice(0, named.length).map(([, chip]) => chip),
      hidden > 0 && more,
      ...chips.slice(named.length).map(([, chip]) => chip),
      unlisted > 0 && h("span", "sw-hint", `Find nodes reaches the other ${formatCount(unlisted)}`),
      weights && button("Use as a weighted selection", () => session.select(weights), "sw-link"),
      sizing.title !== null && h("span", "sw-legend-size", `Size: ${shortened(sizing.title, 30)}`),
    ];
    element.replaceChildren(...parts.filter((part) => part instanceof HTMLElement));
    markSelected();
    return more;
  };

  function toggle(): void {
    expandedFor = expandedFor === undefined ? look.state.coloring.column?.name : undefined;
    draw().focus();
  }

  look.watch(["coloring", "sizing"], signal, () => {
    const { coloring, sizing, theme } = look.state;
    const { column, title, ramp } = coloring;
    const meaning = [column, title, ramp?.low, ramp?.high, sizing.title, theme];
    if (meaning.some((part, i) => part !== drawn[i])) draw();
    drawn = meaning;
  });
  session.watch(["weights", "brushing"], signal, markSelected);
  return element;
}
