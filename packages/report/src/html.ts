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

/** A table that scrolls by itself on a narrow screen. Columns of figures stand to the right; empty ones are left out. */
export function table(label: string, header: string[], rows: string[][]): Content {
  if (rows.length === 0) return undefined;
  const columns = [...header.keys()].filter((column) => rows.some((cells) => cells[column] !== ''));
  const kinds = header.map((_, column) =>
    rows.every((cells) => /^([-\d,.%± ]|to|fewer than)*s?$/.test(cells[column])) ? 'figure' : 'text',
  );
  const heads = columns.map(
    (column) => markup`<th scope="col" class="${kinds[column]}">${header[column]}</th>`,
  );
  const body = rows.map(
    (cells) =>
      markup`<tr>${columns.map((column) => markup`<td class="${kinds[column]}">${cells[column]}</td>`)}</tr>`,
  );
  return markup`<div class="table" role="region" aria-label="${label}" tabindex="0">
    <table><thead><tr>${heads}</tr></thead><tbody>${body}</tbody></table></div>`;
}
