// The menu that has Python detect communities and colour the nodes by them.
import type { Kernel } from "../state/session";
import type { Context } from "../views/context";
import { field, h } from "./dom";
import { menu } from "./menu";

const ABOUT_THE_SCORE =
  "Each result gets a score, Q. At 0 its groups hold no more edges than chance would, and higher is better.";

export function communityMenu({ session }: Context, kernel: Kernel): HTMLElement {
  const { element, body, item } = menu("Communities");
  const groups = h("input", { type: "number", min: 2, value: 4 });
  const method = (name: string, text: string, when: string) => {
    const line = item(text, async () => {
      const work = { task: "Finding communities", fraction: null };
      session.set({ work, notice: null, outcome: null });
      try {
        const asked = { method: name, k: Number(groups.value) };
        const sentences = await kernel.ask<string[]>("communities", asked);
        const outcome = sentences.length ? `${text}: ${sentences.join(" ")}` : null;
        session.set({ work: null, outcome });
      } catch (error) {
        session.fail(error);
      }
    });
    line.ariaLabel = text;
    line.append(h("small", {}, when));
    return line;
  };
  body.classList.add("sw-methods");
  body.append(
    h("p", {}, "Let the method choose how many"),
    method("leiden", "Leiden", "Try this first. It is quick on any graph"),
    method("walktrap", "WalkTrap", "For groups that lie inside larger ones"),
    h("hr"),
    field("Groups", groups),
    method("spectral", "Spectral clustering", "When you know how many there are"),
    method("kmeans", "k-means", "For dense graphs"),
    method("fuzzy_cmeans", "Fuzzy c-means", "To see which nodes lie between groups"),
    h("hr"),
    h("p", {}, ABOUT_THE_SCORE),
  );
  return element;
}
