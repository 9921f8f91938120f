// The row of controls above the views.
import { TOOL_NAMES } from "../shared";
import type { Tool } from "../state/settings";
import type { Context } from "../views/context";
import type { Panel } from "../views/panel";
import { communityMenu } from "./community-menu";
import { h, iconButton, setPressed } from "./dom";
import { exportControls } from "./export-menu";
import { finder } from "./find";
import { helpMenu } from "./help-menu";
import { selectMenu } from "./select-menu";
import { colorPicker, styleMenu } from "./style-menu";

const TOOL_HINTS: Record<Tool, string> = {
  lasso: "draw around nodes",
  box: "drag over nodes",
  move: "drag to pan, or to turn in 3-D",
};

function toolButtons({ session, signal }: Context): HTMLElement[] {
  return (Object.entries(TOOL_NAMES) as [Tool, string][]).map(([tool, label]) => {
    const hint = `${label}: ${TOOL_HINTS[tool]}`;
    const element = iconButton(tool, label, () => session.change({ tool }), hint);
    session.watch(["tool"], signal, () => setPressed(element, session.state.tool === tool));
    return element;
  });
}

function historyButtons({ session, signal }: Context): HTMLElement[] {
  const undo = iconButton("undo", "Undo", () => session.undo(), "Undo (Ctrl+Z)");
  const redo = iconButton("redo", "Redo", () => session.redo(), "Redo (Ctrl+Y)");
  session.watch(["past", "future"], signal, () => {
    // Not `disabled`: a button that disables itself drops the keyboard's focus.
    undo.ariaDisabled = String(session.state.past.length === 0);
    redo.ariaDisabled = String(session.state.future.length === 0);
  });
  return [undo, redo];
}

function fullScreenButton({ session }: Context, root: HTMLElement): HTMLElement | null {
  if (!document.fullscreenEnabled) return null;
  return iconButton("full", "Full screen", () => {
    const toggled = root.matches(":fullscreen")
      ? document.exitFullscreen()
      : root.requestFullscreen();
    toggled.catch((error) => session.fail(error));
  });
}

export function toolbar(context: Context, root: HTMLElement, panels: Panel[]): HTMLElement {
  const { kernel } = context.session;
  const tools = [...toolButtons(context), h("span", "sw-separator"), ...historyButtons(context)];
  const communities = kernel && communityMenu(context, kernel);
  const exports = exportControls(context, panels);
  return h(
    "div",
    "sw-toolbar",
    h("div", "sw-group", ...tools),
    finder(context),
    selectMenu(context),
    h("div", "sw-group sw-appearance", colorPicker(context), styleMenu(context), communities),
    h("div", "sw-group sw-end", ...exports, helpMenu(context), fullScreenButton(context, root)),
  );
}
