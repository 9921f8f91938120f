// Writes slepwidget/scene/coastlines.json from Natural Earth's land at 1:50m (public domain).
// Run it with `node scripts/coastlines.mjs`.
import { readFileSync, writeFileSync } from "node:fs";
import { geoArea, geoEquirectangular, geoPath } from "d3-geo";
import { feature } from "topojson-client";
import { presimplify, simplify } from "topojson-simplify";

const POINTS = 12_000;
const STEPS_PER_DEGREE = 100;
const SOUTHERNMOST = -60;
const SMALLEST_ISLAND = 400 / 6371 ** 2;

const source = new URL(import.meta.resolve("world-atlas/land-50m.json"));
const topology = presimplify(JSON.parse(readFileSync(source, "utf8")));

/** Rings of [longitude, latitude] in whole steps, cut at the antimeridian. */
function rings(leastWeight) {
  const simple = simplify(topology, leastWeight);
  const polygons = feature(simple, simple.objects.land).features[0].geometry.coordinates;
  const coordinates = polygons.filter((polygon) => {
    const area = geoArea({ type: "Polygon", coordinates: polygon });
    // An islet that simplifying turned inside out would cover the globe.
    const isLand = area > SMALLEST_ISLAND && area < 2 * Math.PI;
    return isLand && polygon[0].some(([, latitude]) => latitude > SOUTHERNMOST);
  });
  const projection = geoEquirectangular()
    .scale((STEPS_PER_DEGREE * 180) / Math.PI)
    .translate([0, 0])
    .reflectY(true)
    .precision(0);
  const found = [];
  const lineTo = (x, y) => found.at(-1).push([Math.round(x), Math.round(y)]);
  const moveTo = (x, y) => {
    found.push([]);
    lineTo(x, y);
  };
  geoPath(projection, { moveTo, lineTo, closePath() {} })({ type: "MultiPolygon", coordinates });
  return found.filter((ring) => ring.length >= 3);
}

let weight = 1e-3;
while (rings(weight).flat().length > POINTS) weight *= 1.03;

const differences = (ring) =>
  ring.flatMap(([x, y], i) => (i ? [x - ring[i - 1][0], y - ring[i - 1][1]] : [x, y]));
const file = {
  source: "Natural Earth (public domain), through world-atlas",
  steps_per_degree: STEPS_PER_DEGREE,
  differences: rings(weight).map(differences),
};
const target = new URL("../../slepwidget/scene/coastlines.json", import.meta.url);
writeFileSync(target, `${JSON.stringify(file)}\n`);
