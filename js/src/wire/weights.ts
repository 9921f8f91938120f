/** A bit for each node that says if it is selected, and the weights unless all are 1. */
export interface Bitmap {
  nodes: number;
  bits: Uint8Array;
  values: Float64Array | null;
}

export function toBitmap(weights: Float64Array): Bitmap {
  const bits = new Uint8Array(Math.ceil(weights.length / 8));
  let weighted = false;
  for (let i = 0; i < weights.length; i++) {
    if (weights[i] === 0) continue;
    bits[i >> 3] |= 1 << (i & 7);
    weighted ||= weights[i] !== 1;
  }
  return { nodes: weights.length, bits, values: weighted ? weights.filter((w) => w > 0) : null };
}

export function fromBitmap({ nodes, bits, values }: Bitmap): Float64Array {
  const weights = new Float64Array(nodes);
  for (let i = 0, next = 0; i < nodes; i++) {
    if (bits[i >> 3] & (1 << (i & 7))) weights[i] = values ? values[next++] : 1;
  }
  return weights;
}
