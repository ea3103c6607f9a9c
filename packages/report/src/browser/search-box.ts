import { byId, element } from './dom.js';
import type { Scene } from './paint.js';

const mostMatches = 30;

/** A combobox: the arrow keys move through the matches, Enter picks one and Escape closes the list. */
export function connectSearch(scene: Scene, choose: (concept: number) => void): void {
  const input = byId<HTMLInputElement>('search');
  const list = byId('matches');
  let matches: number[] = [];
  let options: HTMLElement[] = [];
  let active = 0;

  const setOpen = (isOpen: boolean) => {
    list.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
  };
  const pick = (concept: number) => {
    setOpen(false);
    choose(concept);
  };
  const activate = (index: number) => {
    active = (index + matches.length) % matches.length;
    options.forEach((option, place) => (option.ariaSelected = String(place === active)));
    options[active]?.scrollIntoView({ block: 'nearest' });
    input.setAttribute('aria-activedescendant', options[active]?.id ?? '');
  };
  const search = () => {
    const { concepts } = scene;
    matches = concepts.search(input.value).slice(0, mostMatches);
    options = matches.map((concept, place) =>
      element(
        'li',
        { id: `match-${place}`, role: 'option', onclick: () => pick(concept) },
        concepts.name(concept),
        element('small', {}, concepts.code(concept)),
      ),
    );
    const none = concepts.notDrawn ? 'No concept on the map matches.' : 'No concept matches.';
    const note = [matches.length === 0 && none, concepts.notDrawn].filter(Boolean).join(' ');
    list.replaceChildren(...options, ...(note ? [element('li', { className: 'quiet note' }, note)] : []));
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
    else if (event.key !== 'Enter') activate(active + (event.key === 'ArrowDown' ? 1 : -1));
    else if (matches.length > 0) pick(matches[active]);
  };
}
