/** Text that is already safe to put in a page. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** A template in which every value is escaped, unless it is `Markup`. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.reduce((text, part, index) => text + render(values[index - 1]) + part));
}

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === 'string') return content.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  if (typeof content === 'number') return String(content);
  return content ? content.map(render).join('') : '';
}

/** JSON for the page's script, in which no label can close the element. */
export function jsonElement(id: string, value: unknown): Markup {
  const json = new Markup(JSON.stringify(value).replaceAll('<', '\\u003c'));
  return markup`<script type="application/json" id="${id}">${json}</script>`;
}

/** Messages put the names of options in backticks. */
export function withCode(message: string): Content {
  return message
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? markup`<code>${part}</code>` : part));
}

/** A name such as `svd_dimensions-100_shift-1`, which may break between its settings. */
export function breakable(name: string): Content {
  return name.split(/(?=_)/).map((part, index) => (index === 0 ? part : markup`<wbr>${part}`));
}

/**
 * A table whose rows become blocks on a narrow screen, if it has many columns. Columns of figures stand to the
 * right; empty ones are left out.
 */
export function table(
  label: string,
  header: string[],
  rows: Content[][],
  { figuresFrom = Infinity } = {},
): Content {
  if (rows.length === 0) return undefined;
  const columns = [...header.keys()].filter((column) => rows.some((cells) => cells[column] !== ''));
  const isFigure = (cell: Content) =>
    typeof cell === 'string' && /^([-\d,.%± ]|to|fewer than)*s?$/.test(cell);
  const kinds = header.map((_, column) =>
    column >= figuresFrom || rows.every((cells) => isFigure(cells[column])) ? 'figure' : 'text',
  );
  const heads = columns.map(
    (column) => markup`<th scope="col" class="${kinds[column]}">${header[column]}</th>`,
  );
  const body = rows.map(
    (cells) =>
      markup`<tr>${columns.map((column) => markup`<td class="${kinds[column]}" data-label="${header[column]}">${cells[column]}</td>`)}</tr>`,
  );
  return markup`<div class="table ${columns.length > 3 && 'wide'}" role="region" aria-label="${label}" tabindex="0">
    <table><thead><tr>${heads}</tr></thead><tbody>${body}</tbody></table></div>`;
}
