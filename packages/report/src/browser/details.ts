import { swatch } from './colours.js';
import { conceptRow, tickBox, type Actions } from './concept-row.js';
import type { Concepts } from './concepts.js';
import { element } from './dom.js';
import type { Scene } from './paint.js';

/** A concept's name, code and class. */
export function caption({ concepts, colouring }: Scene, concept: number, heading: 'h3' | 'b'): HTMLElement[] {
  const index = colouring.classOf[concept];
  const isGrouped = index >= 0 && colouring !== concepts.colourings[0];
  return [
    element(heading, {}, concepts.name(concept)),
    element('small', {}, concepts.code(concept)),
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
  const { concepts, chosen } = scene;
  const sides = beside ? [concepts, beside] : [concepts];
  const absences = sides
    .filter((side) => side.placeOf(key) === undefined)
    .map((side) =>
      quiet(
        side.notDrawn ? `It is not on the map. ${side.notDrawn}` : `It has no vector in ${side.embedding}.`,
      ),
    );
  return [
    ...(chosen === undefined
      ? [element('h3', {}, beside?.labelOf(key) || key)]
      : caption(scene, chosen, 'h3')),
    element('label', {}, tickBox(key, actions), ' In the code list'),
    ...absences,
    ...(beside ? [columns(sides.map(({ embedding }) => element('b', {}, embedding)))] : []),
    ...neighbourLists(key, sides, scene, actions),
  ];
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
  const row = (side: Concepts, concept: number, similarity: number) => {
    const key = side.keys[concept];
    const note = [side.code(concept), isShared(key) && 'in both'].filter(Boolean).join(' · ');
    const colour = colouring.classOf[concepts.placeOf(key) ?? -1] ?? -1;
    return conceptRow({ key, name: side.name(concept), note, colour, similarity }, actions);
  };
  return [...new Set(found.flat().map(({ system }) => system))].flatMap((system) => {
    const title = `Nearest in ${system}`;
    const lists = sides.map((side, index) => {
      const { neighbours = [] } = found[index].find((some) => some.system === system) ?? {};
      const ariaLabel = sides.length > 1 ? `${title}, by ${side.embedding}` : title;
      return element(
        'ol',
        { ariaLabel },
        ...neighbours.map(({ concept, similarity }) => row(side, concept, similarity)),
      );
    });
    return [element('h4', {}, title), columns(lists)];
  });
}

function columns(children: HTMLElement[]): HTMLElement {
  return element('div', { className: 'columns' }, ...children);
}

function quiet(text: string): HTMLElement {
  return element('p', { className: 'quiet' }, text);
}
