import { byId } from './dom.js';
import type { View } from './view.js';

export function reveal({ section: id, concept }: View): void {
  const section = byId(id) as HTMLElement | null;
  if (!section) return;
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  section.scrollIntoView();
  if (id === 'map' && concept) revealConcept();
}

/** Brings the chosen concept's heading on to the screen, and the map with it where both fit. */
export function revealConcept(): void {
  const heading = byId('concept').querySelector('header');
  if (!heading) return;
  const { top, bottom } = heading.getBoundingClientRect();
  if (top >= 0 && bottom <= innerHeight) return;
  byId('atlas').scrollIntoView();
  heading.scrollIntoView({ block: 'nearest' });
}
