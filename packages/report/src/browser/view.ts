/** The point in the middle of the canvas, in shares of the map's sides, so that it suits a window of any size. */
export interface Camera {
  x: number;
  y: number;
  zoom: number;
}

export const wholeMap: Camera = { x: 0.5, y: 0.5, zoom: 1 };
export const mostZoom = 200;

/** All that the address says. An empty name stands for the default. */
export interface View {
  section: string;
  embedding: string;
  beside: string;
  colouring: string;
  concept: string;
  /** Left out, a close-up of the concept, or else the whole map. */
  camera: Camera | undefined;
  /** The keys in the code list. */
  ticked: string[];
}

const names = ['embedding', 'beside', 'colouring', 'concept'] as const;

/** `#map&concept=ICD9CM:250.00&at=0.31,0.62,8`. */
export function formatView(view: View): string {
  const { section, camera, ticked } = view;
  const encode = (text: string) => encodeURIComponent(text).replaceAll('%3A', ':');
  const parts = [
    ...names.flatMap((name) => (view[name] ? `${name}=${encode(view[name])}` : [])),
    ...(camera
      ? [`at=${[camera.x, camera.y, camera.zoom].map((value) => Number(value.toFixed(6))).join()}`]
      : []),
    ...ticked.map((key) => `tick=${encode(key)}`),
  ];
  return `#${[section, ...parts].join('&')}`;
}

export function parseView(hash: string): View {
  const parts = new URLSearchParams(hash.slice(1));
  const [embedding, beside, colouring, concept] = names.map((name) => parts.get(name) ?? '');
  const [x, y, zoom] = (parts.get('at') ?? '').split(',').map(Number);
  return {
    section: /^#([a-z]+)(&|$)/.exec(hash)?.[1] ?? '',
    embedding,
    beside,
    colouring,
    concept,
    camera: Number.isFinite(x + y) && zoom >= 1 && zoom <= mostZoom ? { x, y, zoom } : undefined,
    ticked: [...new Set(parts.getAll('tick'))],
  };
}
