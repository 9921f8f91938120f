// What the colours and sizes mean. A click on a category selects it.
import { button, h, link, setPressed, setText } from "../controls/dom";
import { type Coloring, moreEntry, type Swatch } from "../render/coloring";
import { css, gradientStops, type Theme } from "../render/colors";
import { formatCount } from "../state/names";
import { asWeights, combine, modeOf, selectedNodes, tally } from "../state/selection";
import type { Context } from "./context";

const MOST_LISTED = 400;

function scaleOf(coloring: Coloring, theme: Theme): HTMLElement | null {
  const { gradient, wheel } = coloring;
  if (wheel) {
    const disc = h("span", "sw-wheel");
    const hues = `conic-gradient(from 90deg, ${gradientStops(theme.angle).reverse()})`;
    disc.style.background = `radial-gradient(${css(theme.neutral)}, transparent 45%), ${hues}`;
    return disc;
  }
  if (!gradient) return null;
  const bar = h("span", "sw-ramp");
  bar.style.background = `linear-gradient(to right, ${gradientStops(gradient.colors)})`;
  const [low, high] = gradient.ends;
  return h("span", "sw-scale", low, bar, high);
}

export function legend({ session, style, signal }: Context): HTMLElement {
  const element = h("div", { class: "sw-legend", role: "group", "aria-label": "Legend" });
  let chips: [Swatch, HTMLElement][] = [];
  let expandedFor: string | undefined;
  let drawn: unknown[] = [];

  const markSelected = () => {
    const { weights, brushing } = session.state;
    const { count } = tally(weights);
    const { coloring } = style.state;
    const counts = new Map(
      [...coloring.swatches, ...(coloring.uncolored ?? [])].map((each) => [
        each.code,
        each.selected,
      ]),
    );
    for (const [swatch, chip] of chips) {
      const selected = swatch.code !== undefined && counts.get(swatch.code);
      // During a brush the counts would change the legend's height.
      if (!brushing)
        setText(chip.lastChild as Element, selected ? `(${formatCount(selected)})` : "");
      const sameCount = !brushing && count === swatch.count;
      setPressed(chip, sameCount && selectedNodes(weights).every(swatch.holds));
    }
  };

  const chipOf = (swatch: Swatch) => {
    const select = (event: MouseEvent) => {
      session.select(combine(session.state.weights, modeOf(event), swatch.holds));
    };
    const chip = button(swatch.text, select, "sw-swatch");
    const dot = h("span", "sw-dot");
    dot.style.background = css(swatch.color);
    chip.prepend(dot);
    chip.append(h("span", { class: "sw-count", "aria-hidden": "true" }));
    chip.title = `Select these ${formatCount(swatch.count)}`;
    return chip;
  };

  const draw = () => {
    const { coloring, sizing, theme } = style.state;
    const { uncolored = [], column, isByBranch } = coloring;
    const byBranch = `Colour: ${coloring.title.toLowerCase()}. Grey nodes are not selected`;
    const [title, swatches] = isByBranch ? [byBranch, []] : [coloring.title, coloring.swatches];
    if (column?.name !== expandedFor) expandedFor = undefined;
    const expanded = expandedFor !== undefined;
    const listed = expanded ? uncolored.slice(0, MOST_LISTED - swatches.length) : [];
    chips = [...swatches, ...listed].map((swatch) => [swatch, chipOf(swatch)]);
    const more = link(expanded ? "fewer" : moreEntry(coloring).text, toggle);
    if (!expanded) more.prepend(h("span", "sw-dot"));
    const unlisted = expanded ? uncolored.length - listed.length : 0;
    const weights = coloring.gradient && column && !column.codes && asWeights(column);
    const { categorical } = session.state;
    const switchKind = () => session.change({ categorical: !categorical });
    const parts = [
      coloring.wheel && scaleOf(coloring, theme),
      title && h("span", "sw-legend-title", title),
      !coloring.wheel && scaleOf(coloring, theme),
      ...chips.slice(0, swatches.length).map(([, chip]) => chip),
      uncolored.length > 0 && more,
      ...chips.slice(swatches.length).map(([, chip]) => chip),
      unlisted > 0 && h("span", "sw-hint", `Find nodes reaches the other ${formatCount(unlisted)}`),
      weights && link("Use as a weighted selection", () => session.select(weights)),
      column?.is_scale &&
        link(categorical ? "Treat as amounts" : "Treat as categories", switchKind),
      sizing.title && h("span", "sw-legend-size", sizing.title),
    ];
    element.replaceChildren(...parts.filter((part) => part instanceof HTMLElement));
    markSelected();
    return more;
  };

  function toggle(): void {
    expandedFor = expandedFor === undefined ? style.state.coloring.column?.name : undefined;
    draw().focus();
  }

  style.watch(["coloring", "sizing"], signal, () => {
    const { coloring, sizing, theme } = style.state;
    const { column, title, gradient, swatches } = coloring;
    // The colours change at every move of the knob, and the legend far less often.
    const entries = coloring.isByBranch
      ? null
      : column
        ? `${swatches.map(({ code }) => code)}`
        : swatches[0];
    const meaning = [column, title, `${gradient?.ends}`, entries, sizing.title, theme];
    if (meaning.some((part, i) => part !== drawn[i])) draw();
    else markSelected();
    drawn = meaning;
  });
  session.watch(["weights", "brushing"], signal, markSelected);
  return element;
}
