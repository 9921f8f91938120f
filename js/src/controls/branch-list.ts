// What each branch is. Pointing at one lights it, and a click goes down into it.
import { type BranchDescription, markText } from "../branches/description";
import { branchesOnShow } from "../render/branch-view";
import { css } from "../render/colors";
import { nodeName } from "../render/picture-text";
import { wantsBranches } from "../solver/frame";
import { formatCount } from "../state/names";
import type { Session, State } from "../state/session";
import { descend, trailOf } from "../state/trail";
import type { ViewContext } from "../views/context";
import { beforePaint, button, h, link, setText } from "./dom";
import { term } from "./explain";
import { TERMS } from "./terms";

const ONE_BRANCH =
  "The selection has one branch: its edges part it no more than chance would. A higher W may find finer groups.";

function facts(
  state: State,
  { marks, tips, between, reachingIn }: BranchDescription,
  next: string,
) {
  const names = (nodes: number[]) => nodes.map((node) => nodeName(state, node)).join(", ");
  return [
    ["", marks.map(markText).join("; ")],
    ["At the tip", names(tips)],
    ["Between", between.length ? `${names(between)} (to ${next})` : ""],
    ["Reaching in", names(reachingIn)],
  ];
}

/** One row of the list. It is filled anew at each step of the knob, and keeps the focus. */
class Row {
  readonly element: HTMLButtonElement;
  private readonly dot = h("span", "sw-dot");
  private readonly name = h("b");
  private readonly size = h("span", "sw-end");
  private readonly lines = Array.from({ length: 4 }, () => h("small", {}, h("i"), h("span")));
  private branch = 0;

  constructor(session: Session) {
    this.element = button("", () => descend(session, this.branch), "sw-branch");
    this.element.append(h("span", {}, this.dot, this.name, this.size), ...this.lines);
    for (const type of ["pointerenter", "focus"]) {
      this.element.addEventListener(type, () => session.set({ litBranch: this.branch }));
    }
    for (const type of ["pointerleave", "blur"]) {
      this.element.addEventListener(type, () => session.set({ litBranch: null }));
    }
  }

  fill(state: State, all: BranchDescription[], branch: number, color: string): void {
    this.branch = branch;
    const own = all[branch];
    this.dot.style.background = color;
    setText(this.name, own.name);
    setText(this.size, formatCount(own.size));
    this.element.disabled = all.length === 1 || own.size === 0;
    const lines = facts(state, own, all[(branch + 1) % all.length].name);
    // A narrow list cuts its lines short.
    const whole = lines.filter(([, text]) => text).map((line) => line.join(" ").trim());
    this.element.title = [own.name, ...whole].join("\n");
    for (const [at, [key, text]] of lines.entries()) {
      const line = this.lines[at];
      line.hidden = !text;
      setText(line.children[0], key && `${key} `);
      setText(line.children[1], text);
    }
  }

  light(branch: number | null): void {
    this.element.classList.toggle("sw-lit", branch === this.branch);
  }
}

function crumbs({ session, signal }: ViewContext): HTMLElement {
  const element = h("nav", { class: "sw-crumbs", "aria-label": "Levels above this branch" });
  session.watch(["weights", "brushing"], signal, () => {
    if (session.state.brushing) return;
    const trail = trailOf(session.state.weights);
    element.hidden = !trail;
    const links = trail?.above.map(({ name, step }) =>
      link(name, () => session.change(step), `Go back up to ${name}`),
    );
    element.replaceChildren(...(links ?? []), h("span", {}, trail?.name ?? ""));
  });
  return element;
}

export function branchList(context: ViewContext): HTMLElement {
  const { session, style, signal } = context;
  const title = term(h("span", "sw-title"), TERMS.branches);
  const hint = h("span", "sw-hint", "Click to go down");
  const list = h("div", { class: "sw-branch-rows", role: "group", "aria-label": "Branches" });
  const none = h("p", {}, ONE_BRANCH);
  const header = h("header", {}, title, hint);
  const element = h(
    "aside",
    { class: "sw-branches", hidden: "", tabindex: -1 },
    header,
    crumbs(context),
    none,
    list,
  );
  const rows: Row[] = [];
  // A row or a crumb may go once it is pressed. The keys would then go to the notebook.
  element.addEventListener("click", () => element.focus({ preventScroll: true }), true);

  const fill = () => {
    const { state } = session;
    const { shown, axes, weights, operator, criterion } = state;
    const arrangement = shown?.arrangement;
    const isExpected = !shown && wantsBranches(axes, weights, operator, criterion);
    // If the list came or went during a brush, the views would change size under the pointer.
    if (!state.brushing) element.hidden = !arrangement && !isExpected;
    const all = element.hidden ? [] : branchesOnShow(state);
    setText(title, ["Branches", "One branch"][all.length] ?? `${all.length} branches`);
    hint.hidden = all.length < 2;
    none.hidden = all.length !== 1 || all[0].size === 1;
    while (rows.length > all.length) rows.pop()?.element.remove();
    while (rows.length < all.length) list.append(rows[rows.push(new Row(session)) - 1].element);
    const { theme, coloring } = style.state;
    arrangement?.places.forEach((place, branch) => {
      const color = coloring.isByBranch ? theme.categories[arrangement.colors[branch]] : null;
      rows[place]?.fill(state, all, branch, color === null ? "none" : css(color));
    });
    list.classList.toggle("sw-uncolored", !coloring.isByBranch);
  };
  const fillSoon = beforePaint(signal, fill);
  session.watch(["shown", "weights", "columns", "label", "brushing"], signal, fillSoon);
  style.watch(["theme", "coloring"], signal, fillSoon);
  session.watch(["litBranch"], signal, () => {
    for (const row of rows) row.light(session.state.litBranch);
  });
  return element;
}
