import type { Kernel } from "../state/session";
import type { Context } from "../views/context";
import { encodeLens } from "../wire/settings";
import { field, h } from "./dom";
import { menu } from "./menu";

/** Has Python detect communities, and colour the nodes by them. */
export function communityMenu({ session }: Context, kernel: Kernel): HTMLElement {
  const { element, body, item } = menu("Communities");
  const groups = h("input", { type: "number", min: 2, value: 4 });
  const method = (name: string, text: string) => {
    return item(text, async () => {
      session.set({ work: { task: "Finding communities", fraction: null }, notice: null });
      try {
        const asked = { lens: encodeLens(session.lens), method: name, k: Number(groups.value) };
        const notes = await kernel.ask<string[]>("communities", asked);
        session.set({ work: null, notice: notes.join(" ") || null });
      } catch (error) {
        session.fail(error);
      }
    });
  };
  body.append(
    h("p", {}, "Let the method choose how many"),
    method("leiden", "Leiden"),
    method("walktrap", "WalkTrap"),
    h("hr"),
    field("Groups", groups),
    method("spectral", "Spectral clustering"),
    method("kmeans", "k-means"),
    method("fuzzy_cmeans", "Fuzzy c-means"),
    method("within", "Inside the lens"),
  );
  return element;
}
