import { expect, test } from 'vitest';
import { FollowUp } from './follow-up.js';

const periods = (...pairs) => ({ enrolment: pairs.map(([first, last]) => ({ first, last })) });

// The index day is 1,000, so a window of 100 days ends with day 1,099.
test.each([
  ['an event on the index day', '100 days', 1000, {}, true],
  ['no event since the day before', '100 days', 999, {}, false],
  ['an event a year before a long window ends', '730 days', 1365, {}, true],
  ['no event in its last year', '730 days', 1300, {}, false],
  ['enrolment to the last day, with no event', '100 days', 0, periods([1050, 1099], [0, 1049]), true],
  ['enrolment that ends a day too soon', '100 days', 1090, periods([0, 1098]), false],
  ['a break in enrolment', '100 days', 1090, periods([0, 1040], [1050, 2000]), false],
  ['enrolment that begins after the index day', '100 days', 1090, periods([1001, 2000]), false],
  ['no enrolment at any time', '100 days', 1090, periods(), false],
  ['death within the window', '100 days', 1050, { deathDay: 1050 }, false],
])('follow-up, with %s', (_, within, day, person, isFollowed) => {
  const followUp = new FollowUp(within, new Map([['p', person]]));
  expect(followUp.of({ patient: 'p', events: [{ day }] })(1000)).toBe(isFollowed);
});
