import { byId, element } from './dom.js';

/** Says why the map is not of the embeddings that the address names, and how to draw them. */
export function explainStrayLink(asked: string[], drawn: string[]): void {
  const inRun = JSON.parse(byId('embedding-names').textContent) as string[];
  const missing = [...new Set(asked)].filter((name) => name && !drawn.includes(name));
  const undrawn = missing.filter((name) => inRun.includes(name));
  const notice = byId('stray-link');
  notice.hidden = missing.length === 0;
  notice.replaceChildren(
    ...missing.map((name) =>
      undrawn.includes(name)
        ? `The link asks for ${name}, which was not drawn in this report. `
        : `The link asks for ${name}, but this run has no such embedding. `,
    ),
    `The map is of ${byId<HTMLSelectElement>('embedding').value}.`,
  );
  if (undrawn.length === 0) return;
  const command = element('code', {}, `medvec report DIR --map ${[...drawn, ...undrawn].join(' ')}`);
  notice.append(' Whoever has the run folder can draw what it asks for with ', command, '.');
}
