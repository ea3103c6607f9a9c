import { swatch } from './colours.js';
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

/** The chosen concept and its neighbours by code system, each a button that chooses it in turn. */
export function details(scene: Scene, choose: (concept: number) => void): HTMLElement[] {
  const { concepts, colouring, chosen } = scene;
  if (chosen === undefined) {
    return [
      element(
        'p',
        { className: 'quiet' },
        'Find a concept, or click one, to see its neighbours in each code system.',
      ),
    ];
  }
  const item = ({ concept, similarity }: { concept: number; similarity: number }) =>
    element(
      'li',
      {},
      element(
        'button',
        { onclick: () => choose(concept) },
        swatch(colouring.classOf[concept]),
        element(
          'span',
          { className: 'name' },
          concepts.name(concept),
          element('small', {}, concepts.code(concept)),
        ),
        element('span', { className: 'figure' }, similarity.toFixed(2)),
      ),
    );
  return [
    ...caption(scene, chosen, 'h3'),
    ...concepts
      .neighbourhoods(chosen)
      .flatMap(({ system, neighbours }) => [
        element('h4', {}, `Nearest in ${system}`),
        element('ol', { ariaLabel: `Nearest in ${system}` }, ...neighbours.map(item)),
      ]),
  ];
}
