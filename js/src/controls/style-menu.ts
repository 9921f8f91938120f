import { DEFAULTS } from "../shared";
import { shortened } from "../state/names";
import type { Context } from "../views/context";
import { vectorChoices } from "./axes";
import { type Choice, checkbox, field, picker, setChoices } from "./dom";
import { menu } from "./menu";

function columnChoices({ session }: Context, onlyNumbers = false): Choice[] {
  const columns = session.state.catalog.columns.filter(({ numeric }) => numeric || !onlyNumbers);
  return columns.map(({ name }) => [name, shortened(name, 40)]);
}

/** A column takes the place of a built-in choice that has its name. */
function withColumns(builtIn: Choice[], columns: Choice[]): Record<string, Choice[]> {
  const free = builtIn.filter(([value]) => !columns.some(([name]) => name === value));
  return { "": free, Columns: columns };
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
  session.watch(["catalog", "bases", "focused", "operator"], signal, () => {
    setChoices(select, choices());
    show();
  });
  session.watch([key], signal, show);
  return field(label, select);
}

export function colorPicker(context: Context): HTMLElement {
  const builtIn: Choice[] = [
    ["", "Automatic"],
    ["angle", "Angle and radius"],
    ["selection", "Selection"],
  ];
  return settingPicker(context, "color", "Colour", () => ({
    ...withColumns(builtIn, columnChoices(context)),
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

/** Size, labels, positions, edges and the radius. */
export function styleMenu(context: Context): HTMLElement {
  const { session, signal } = context;
  const { element, body } = menu("Style");
  const sizes: Choice[] = [
    ["", "Automatic"],
    ["degree", "Degree"],
    ["radius", "Distance from the centre"],
    ["equal", "All equal"],
  ];
  const edges = checkbox("Show edges", (on) => session.change({ edges: on }));
  const compress = checkbox("Compress the radius", (on) => session.change({ compress: on }));
  compress.element.title = "Where a few nodes would leave the rest in a clump. The angles stay.";
  session.watch(["edges", "compress"], signal, () => {
    compress.input.checked = session.state.compress;
    edges.input.checked = session.state.edges;
  });
  body.append(
    settingPicker(context, "size", "Size", () => withColumns(sizes, columnChoices(context, true))),
    settingPicker(context, "label", "Label", () =>
      withColumns(
        [
          ["", "Automatic"],
          ["index", "Node label"],
        ],
        columnChoices(context),
      ),
    ),
    ...(session.kernel ? [positionPicker(context)] : []),
    edges.element,
    compress.element,
  );
  return element;
}
