import { swatch } from './colours.js';
import { element } from './dom.js';

export interface Actions {
  visit(key: string): void;
  tick(key: string, isTicked: boolean): void;
}

interface Row {
  key: string;
  name: string;
  /** A line each. */
  notes: string[];
  /** Its class in the map's colouring. */
  colour?: number;
  similarity?: number;
}

export function tickBox(key: string, actions: Actions): HTMLInputElement {
  const box = element('input', { type: 'checkbox', value: key, autocomplete: 'off' });
  box.onchange = () => actions.tick(key, box.checked);
  return box;
}

/** A box that puts the concept in the code list, and a button that goes to it. */
export function conceptRow({ key, name, notes, colour, similarity }: Row, actions: Actions): HTMLElement {
  const box = Object.assign(tickBox(key, actions), { ariaLabel: `Tick ${name}` });
  const button = element(
    'button',
    { onclick: () => actions.visit(key) },
    colour === undefined ? '' : swatch(colour),
    element('span', { className: 'name' }, name, ...notes.map((note) => element('small', {}, note))),
    element('span', { className: 'figure' }, similarity?.toFixed(2) ?? ''),
  );
  return element('li', { className: 'concept-row' }, box, button);
}
