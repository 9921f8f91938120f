import type { Coloring } from "../render/coloring";
import { css, type Rgb, type Theme } from "../render/colors";
import { textWidth } from "../render/labels";
import {
  eachEdge,
  eachNode,
  edgeStroke,
  FONT_FAMILY,
  FONT_SIZE,
  type Picture,
} from "../render/picture";
import { formatNumber, shortened } from "../state/names";
import type { Context } from "../views/context";
import { stops } from "../views/legend";
import type { Panel } from "../views/panel";
import { statusText } from "../views/status";

/** Past these, shapes make a file that editors choke on: edges are thinned, nodes are pixels. */
const MOST_EDGES = 25_000;
const MOST_NODES = 30_000;
const LINE = 20;
const MARGIN = 12;
const PNG_SCALE = 3;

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

  const edges = picture.edges?.targets.length ?? 0;
  eachEdge(picture, Math.max(1, edges / MOST_EDGES), (x0, y0, x1, y1, strength) => {
    const { width, alpha } = edgeStroke(strength, Math.min(edges, MOST_EDGES));
    const dashed: Attributes = strength < 0 ? { "stroke-dasharray": "4 3" } : {};
    const path = `M${[x0, y0, x1, y1].map(round).join(" ")}`;
    stroke(path, strength < 0 ? theme.negative : theme.edge, {
      "stroke-width": width,
      "stroke-opacity": alpha,
      ...dashed,
    });
  });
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
  coloring: Coloring,
  theme: Theme,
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
  if (ramp) gradient(ramp.colors, formatNumber(ramp.low, 3), formatNumber(ramp.high, 3));
  if (wheel) gradient(theme.angle, "0°", "360°");
  const named = swatches.filter(({ color }) => color !== theme.neutral);
  const others = named.length < swatches.length ? [{ text: "others", color: theme.neutral }] : [];
  for (const { text, color } of [...named, ...others]) {
    const left = room(13 + textWidth(shortened(text, 40)));
    add(svg, "circle", { cx: left + 4.5, cy: y - 4, r: 4.5, fill: css(color) });
    write(shortened(text, 40), left + 13);
  }
  return y + LINE;
}

/** Both views as they stand, with the legend and the status line. */
export function figureSvg({ session, look }: Context, panels: Panel[]): string {
  const { theme, coloring } = look.state;
  const { shown } = session.state;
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
  const y = addLegend(page, coloring, theme, bottom + LINE, x - MARGIN);
  add(
    page,
    "text",
    { x: MARGIN, y, fill: css(theme.muted) },
    `${statusText(shown)} · ${shown.operator}`,
  );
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
