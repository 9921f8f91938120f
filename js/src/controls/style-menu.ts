// The Colour picker, and the Style menu: size, labels, positions, edges and the radius.
import { DEFAULTS } from "../shared";
import { shortened } from "../state/names";
import type { Context } from "../views/context";
import { vectorChoices } from "./axes";
import { type Choice, checkbox, field, picker, setChoices } from "./dom";
import { menu } from "./menu";

const COLORS = { angle: "Angle and radius", selection: "Selection" };
const SIZES = { degree: "Degree", radius: "Distance from the centre", equal: "All equal" };
const LABELS = { index: "Node label" };

/** The built-in choices and then the columns. A column replaces a choice that has its name. */
function withColumns({ session }: Context, builtIn: Record<string, string>, onlyNumbers = false) {
  const columns = session.state.catalog.columns.filter(({ numeric }) => numeric || !onlyNumbers);
  const choices = Object.entries({ "": "Automatic", ...builtIn });
  return {
    "": choices.filter(([value]) => !columns.some(({ name }) => name === value)),
    Columns: columns.map(({ name, title }): Choice => [name, shortened(title, 40)]),
  };
}

function settingPicker(
  { session, signal }: Context,
  key: "color" | "size" | "label",
  label: string,
  choices: () => Record<string, Choice[]>,
): HTMLElement {
  const select = picker(label, (value) => session.change({ [key]: value || null }));
  const show = () => {
    select.value = session.state[key] ?? "";
  };
  session.watch(["catalog", "bases", "span", "focused", "operator"], signal, () => {
    setChoices(select, choices());
    show();
  });
  session.watch([key], signal, show);
  return field(label, select);
}

export function colorPicker(context: Context): HTMLElement {
  return settingPicker(context, "color", "Colour", () => ({
    ...withColumns(context, COLORS),
    ...vectorChoices(context.session),
  }));
}

function positionPicker({ session, signal }: Context): HTMLElement {
  const select = picker("Position", (value) => {
    session.change({
      position: value ? JSON.parse(value) : "layout",
      network_zoom: DEFAULTS.network_zoom,
    });
  });
  session.watch(["catalog", "positions"], signal, () => {
    const current = session.state.positions?.columns ?? [];
    const sets = [...session.state.catalog.positions, current].filter((set) => set.length > 0);
    const choices = new Map(sets.map((set) => [JSON.stringify(set), set.join(", ")]));
    setChoices(select, { "": [...choices, ["", "Force layout"]] });
    select.value = current.length ? JSON.stringify(current) : "";
  });
  return field("Position", select);
}

export function styleMenu(context: Context): HTMLElement {
  const { session, signal } = context;
  const { element, body } = menu("Style");
  const edges = checkbox("Show edges", (on) => session.change({ edges: on }));
  const compress = checkbox("Compress the radius", (on) => session.change({ compress: on }));
  compress.element.title =
    "Where a few nodes would leave the rest in a clump. It also narrows an empty axis.";
  session.watch(["edges", "compress"], signal, () => {
    compress.input.checked = session.state.compress;
    edges.input.checked = session.state.edges;
  });
  body.append(
    settingPicker(context, "size", "Size", () => withColumns(context, SIZES, true)),
    settingPicker(context, "label", "Label", () => withColumns(context, LABELS)),
    ...(session.kernel ? [positionPicker(context)] : []),
    edges.element,
    compress.element,
  );
  return element;
}
