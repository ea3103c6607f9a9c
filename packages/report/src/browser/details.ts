import { formatCount } from '@medvec/core';
import { swatch } from './colours.js';
import { conceptRow, tickBox, type Actions } from './concept-row.js';
import type { Concepts, Neighbour } from './concepts.js';
import { element } from './dom.js';
import type { Scene } from './paint.js';

/** A concept's name, code, patients and class. */
export function caption({ concepts, colouring }: Scene, concept: number, heading: 'h3' | 'b'): HTMLElement[] {
  const index = colouring.classOf[concept];
  const isGrouped = index >= 0 && colouring !== concepts.colourings[0];
  return [
    element(heading, {}, concepts.name(concept)),
    element('small', {}, joined([concepts.code(concept), concepts.patients(concept)], ' · ')),
    ...(isGrouped ? [element('small', {}, swatch(index), colouring.classes[index])] : []),
  ];
}

/** A concept and its neighbours by code system, with those in a second embedding beside them. */
export function details(
  key: string,
  scene: Scene,
  beside: Concepts | undefined,
  actions: Actions,
): HTMLElement[] {
  if (!key) return [quiet('Find a concept, or click one, to see its neighbours in each code system.')];
  const { concepts } = scene;
  const own = concepts.placeOf(key);
  const sides = beside ? [concepts, beside] : [concepts];
  const lists = neighbourLists(key, sides, scene, actions);
  const heads = sides.map(({ embedding }) => element('b', {}, embedding));
  return [
    element(
      'header',
      {},
      ...(own === undefined ? [element('h3', {}, beside?.labelOf(key) || key)] : caption(scene, own, 'h3')),
      element('label', {}, tickBox(key, actions), ' In the code list'),
    ),
    ...sides.flatMap((side) => whyNoNeighbours(key, side) ?? []).map(quiet),
    ...(beside && lists.length > 0 ? [element('div', { className: 'columns heads' }, ...heads)] : []),
    ...lists,
  ];
}

function whyNoNeighbours(key: string, side: Concepts): string | undefined {
  const own = side.placeOf(key);
  if (own === undefined)
    return side.notDrawn
      ? `It is not on the map. ${side.notDrawn}`
      : `It has no vector in ${side.embedding}.`;
  if (side.hasNeighbours(own)) return undefined;
  return (
    `There is too little evidence for it to have neighbours in ${side.embedding}, so it has no place on that map. ` +
    'This is usual for a rare concept.'
  );
}

function neighbourLists(
  key: string,
  sides: Concepts[],
  { concepts, colouring }: Scene,
  actions: Actions,
): HTMLElement[] {
  const found = sides.map((side) => {
    const own = side.placeOf(key);
    return own === undefined ? [] : side.neighbourhoods(own);
  });
  const keys = found.map((all, side) =>
    all.flatMap(({ neighbours }) => neighbours.map(({ concept }) => sides[side].keys[concept])),
  );
  const isShared = (key: string) => sides.length > 1 && keys.every((some) => some.includes(key));
  const row = (side: Concepts, { concept, similarity, both }: Neighbour) => {
    const key = side.keys[concept];
    const notes = [
      joined([side.code(concept), isShared(key) && 'in both lists'], ' · '),
      joined([side.patients(concept), describeBoth(both)], ', '),
    ];
    const colour = colouring.classOf[concepts.placeOf(key) ?? -1] ?? -1;
    return conceptRow({ key, name: side.name(concept), notes, colour, similarity }, actions);
  };
  return [...new Set(found.flat().map(({ system }) => system))].flatMap((system) => {
    const title = `Nearest in ${system}`;
    const lists = sides.map((side, index) => {
      const { neighbours = [] } = found[index].find((some) => some.system === system) ?? {};
      const ariaLabel = sides.length > 1 ? `${title}, by ${side.embedding}` : title;
      return element('ol', { ariaLabel }, ...neighbours.map((neighbour) => row(side, neighbour)));
    });
    return [element('h4', {}, title), element('div', { className: 'columns' }, ...lists)];
  });
}

function describeBoth(both: Neighbour['both']): string {
  if (both === null) return '';
  if (both === 0) return 'too few with both to show';
  return `${both < 0 ? 'at least ' : ''}${formatCount(Math.abs(both))} with both`;
}

function joined(parts: (string | false)[], joint: string): string {
  return parts.filter(Boolean).join(joint);
}

function quiet(text: string): HTMLElement {
  return element('p', { className: 'quiet' }, text);
}
