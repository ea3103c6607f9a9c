import { formatCount } from '@medvec/core';
import type { Matches } from './concepts.js';
import { byId, element } from './dom.js';
import type { Scene } from './paint.js';

const shownAtFirst = 30;
const shownAtOnce = 1_000;

/**
 * A combobox: the arrow keys move through the matches, Enter picks one and Escape closes the list. To go down from the
 * last that is shown brings more.
 */
export function connectSearch(scene: Scene, choose: (concept: number) => void): void {
  const input = byId<HTMLInputElement>('search');
  const list = byId('matches');
  let matches: Matches = { concepts: [], isLoose: () => false };
  let options: HTMLElement[] = [];
  let active = 0;

  const setOpen = (isOpen: boolean) => {
    list.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
  };
  const pick = (concept: number) => {
    setOpen(false);
    // A phone's keyboard would cover the answer.
    if (matchMedia('(pointer: coarse)').matches) input.blur();
    choose(concept);
  };
  const activate = (index: number) => {
    active = (index + options.length) % options.length;
    options.forEach((option, place) => (option.ariaSelected = String(place === active)));
    options[active]?.scrollIntoView({ block: 'nearest' });
    input.setAttribute('aria-activedescendant', options[active]?.id ?? '');
  };
  const option = (concept: number, place: number) => {
    const { concepts } = scene;
    const tags = [
      matches.isLoose(concept) && 'loose match',
      !concepts.hasNeighbours(concept) && 'too little evidence',
    ];
    return element(
      'li',
      { id: `match-${place}`, role: 'option', onclick: () => pick(concept) },
      concepts.name(concept),
      ...tags.flatMap((tag) => (tag ? [' ', element('span', { className: 'tag' }, tag)] : [])),
      element('small', {}, concepts.code(concept)),
    );
  };
  const footer = () => {
    const { notDrawn } = scene.concepts;
    const [shown, all] = [options.length, matches.concepts.length];
    const sentences = [
      all === 0 && (notDrawn ? 'No concept on the map matches.' : 'No concept matches.'),
      all > shownAtFirst && `${formatCount(shown)} of ${formatCount(all)} matches.`,
      notDrawn,
    ].filter(Boolean);
    if (sentences.length === 0) return [];
    const more = all - shown > shownAtOnce ? `Show ${formatCount(shownAtOnce)} more` : 'Show the rest';
    const button = shown < all ? element('button', { tabIndex: -1, onclick: showMore }, more) : '';
    return [element('li', { className: 'quiet note', role: 'status' }, sentences.join(' '), ' ', button)];
  };
  const showFirst = (count: number) => {
    options = matches.concepts.slice(0, count).map(option);
    list.replaceChildren(...options, ...footer());
  };
  const showMore = () => {
    const next = options.length;
    showFirst(next + shownAtOnce);
    activate(next);
  };
  const search = () => {
    matches = scene.concepts.search(input.value);
    showFirst(shownAtFirst);
    setOpen(input.value.trim() !== '');
    activate(0);
  };

  input.oninput = search;
  input.onblur = () => setOpen(false);
  // Keeps the focus in the box, or the list would close before the click lands.
  list.onmousedown = (event) => event.preventDefault();
  input.onkeydown = (event) => {
    if (event.key === 'Escape') setOpen(false);
    if (!['ArrowDown', 'ArrowUp', 'Enter'].includes(event.key)) return;
    event.preventDefault();
    if (list.hidden) search();
    else if (options.length === 0) return;
    else if (event.key === 'Enter') pick(matches.concepts[active]);
    else if (event.key === 'ArrowUp') activate(active - 1);
    else if (active + 1 === options.length && options.length < matches.concepts.length) showMore();
    else activate(active + 1);
  };
}
