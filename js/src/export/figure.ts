import { h } from "../controls/dom";
import { css, type Rgb } from "../render/colors";
import { STROKED_EDGES, shadeEdges } from "../render/edges";
import { textWidth } from "../render/labels";
import {
  eachEdge,
  eachNode,
  edgeStroke,
  FONT_FAMILY,
  FONT_SIZE,
  type Picture,
} from "../render/picture";
import { shortened } from "../state/names";
import type { Context, Look } from "../views/context";
import { rampEnds, stops } from "../views/legend";
import type { Panel } from "../views/panel";
import { statusText } from "../views/status";

/** Past this, shapes make a file that editors choke on, so the views go in as pixels. */
const MOST_NODES = 30_000;
const LINE = 20;
const NOTE_LINE = 15;
const MARGIN = 12;
const PNG_SCALE = 3;
const SHADE_SCALE = 2;

type Attributes = Record<string, string | number>;

/** The DOM does the escaping, so users' labels stay text. */
function add(parent: Element, tag: string, attributes: Attributes, text?: string): Element {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, typeof value === "number" ? String(round(value)) : value);
  }
  // XML has no way to write control characters.
  if (text) element.textContent = text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
  return element;
}

function round(value: number): number {
  return Math.round(value * 100) / 100;
}

/** Lines where the view strokes them, and otherwise its own shading as an image. */
function addEdges(svg: Element, picture: Picture): void {
  const { theme, camera } = picture;
  const count = picture.edges?.targets.length ?? 0;
  if (count > STROKED_EDGES) {
    const { width, height } = camera;
    const shade = new ImageData(SHADE_SCALE * width, SHADE_SCALE * height);
    shadeEdges(shade, picture, false);
    const canvas = h("canvas", { width: shade.width, height: shade.height });
    canvas.getContext("2d")?.putImageData(shade, 0, 0);
    add(svg, "image", { width, height, href: canvas.toDataURL() });
    return;
  }
  eachEdge(picture, 1, (x0, y0, x1, y1, strength) => {
    const { width, alpha } = edgeStroke(strength, count);
    add(svg, "path", {
      d: `M${[x0, y0, x1, y1].map(round).join(" ")}`,
      stroke: css(strength < 0 ? theme.negative : theme.edge),
      "stroke-width": width,
      "stroke-opacity": alpha,
      ...(strength < 0 && { "stroke-dasharray": "4 3" }),
    });
  });
}

function addPicture(svg: Element, picture: Picture): void {
  const { theme, camera, screen, colors } = picture;
  const stroke = (d: string, color: Rgb, more: Attributes) => {
    if (d) add(svg, "path", { d, fill: "none", stroke: css(color), ...more });
  };
  const rings = picture.land.map((ring) => {
    return `M${Array.from(ring, (value, k) => round(k % 2 ? camera.y(value) : camera.x(value))).join(" ")}Z`;
  });
  stroke(rings.join(""), theme.coast, {
    fill: css(theme.land),
    "fill-rule": "evenodd",
    "stroke-width": 0.5,
  });

  addEdges(svg, picture);
  stroke(picture.guides.map((line) => `M${line.map(round).join(" ")}`).join(""), theme.muted, {
    "stroke-opacity": 0.3,
  });
  eachNode(picture, (node, r, alpha, outline) => {
    const rim: Attributes =
      outline === null ? { opacity: alpha } : { stroke: css(outline), "stroke-width": 0.7 };
    add(svg, "circle", {
      cx: screen.x[node],
      cy: screen.y[node],
      r,
      fill: css(colors[node]),
      ...rim,
    });
  });
  for (const { text, x, y, width, strong } of picture.texts) {
    add(svg, "rect", {
      x: x - 1,
      y: y - 6,
      width: width + 2,
      height: 11,
      fill: css(theme.paper),
      opacity: 0.72,
    });
    add(svg, "text", { x, y: y + 3.5, fill: css(strong ? theme.ink : theme.muted) }, text);
  }
}

/** Lays the legend out in lines from `top`, and gives the y beneath it. */
function addLegend(
  svg: Element,
  { coloring, sizing, theme }: Look,
  top: number,
  right: number,
): number {
  let [x, y] = [MARGIN, top];
  const room = (width: number) => {
    if (x + width > right) [x, y] = [MARGIN, y + LINE];
    x += width + 10;
    return x - width - 10;
  };
  const write = (text: string, at = room(textWidth(text))) => add(svg, "text", { x: at, y }, text);
  const gradient = (colors: Int32Array, low: string, high: string) => {
    write(low);
    const left = room(112);
    for (const [k, fill] of stops(colors).entries()) {
      add(svg, "rect", { x: left + 7 * k, y: y - 8, width: 7.3, height: 8, fill });
    }
    write(high);
  };
  const { title, ramp, wheel, swatches } = coloring;
  write(shortened(title, 60));
  const [low, high] = rampEnds(coloring);
  if (ramp) gradient(ramp.colors, low, high);
  if (wheel) gradient(theme.angle, "0°", "360°");
  const named = swatches.filter(({ color }) => color !== theme.neutral);
  const others = named.length < swatches.length ? [{ text: "others", color: theme.neutral }] : [];
  for (const { text, color } of [...named, ...others]) {
    const left = room(13 + textWidth(shortened(text, 40)));
    add(svg, "circle", { cx: left + 4.5, cy: y - 4, r: 4.5, fill: css(color) });
    write(shortened(text, 40), left + 13);
  }
  if (sizing.title !== null) write(`Size: ${shortened(sizing.title, 40)}`);
  return y + LINE;
}

function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.match(/\S+/g) ?? []) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && textWidth(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** Both views as they stand, with the legend and the status line. */
export function figureSvg({ session, look }: Context, panels: Panel[]): string {
  const { theme } = look.state;
  const { shown, graph } = session.state;
  if (!shown) throw new Error("There is no picture yet. Try again in a moment.");
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  add(svg, "rect", { width: "100%", height: "100%", fill: css(theme.paper) });
  const page = add(svg, "g", {
    "font-family": FONT_FAMILY,
    "font-size": FONT_SIZE,
    fill: css(theme.ink),
  });
  const top = MARGIN + LINE;
  let [x, bottom] = [MARGIN, top];
  for (const { picture, canvas } of panels) {
    if (!picture) continue;
    const { width, height } = picture.camera;
    const box = { x, y: top, width, height };
    add(
      page,
      "text",
      { x, y: top - 7, "font-weight": 600, "font-size": 13 },
      canvas.ariaLabel ?? "",
    );
    if (picture.colors.length <= MOST_NODES) addPicture(add(page, "svg", box), picture);
    else add(page, "image", { ...box, href: canvas.toDataURL() });
    add(page, "rect", { ...box, fill: "none", stroke: css(theme.guide) });
    x += width + MARGIN;
    bottom = Math.max(bottom, top + height);
  }
  let y = addLegend(page, look.state, bottom + LINE, x - MARGIN) - NOTE_LINE;
  const notes = [`${statusText(shown)} · ${shown.operator}`, graph?.credit ?? ""];
  for (const line of notes.flatMap((note) => wrapped(note, x - 2 * MARGIN))) {
    y += NOTE_LINE;
    add(page, "text", { x: MARGIN, y, fill: css(theme.muted) }, line);
  }
  const size = { width: x, height: y + MARGIN, viewBox: `0 0 ${x} ${y + MARGIN}` };
  for (const [name, value] of Object.entries(size)) svg.setAttribute(name, String(value));
  return new XMLSerializer().serializeToString(svg);
}

export async function rasterized(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
