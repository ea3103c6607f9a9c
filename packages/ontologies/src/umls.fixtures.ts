/** A row of MRCONSO.RRF. */
export function name(
  cui,
  source,
  termType,
  code,
  text = 'Name',
  { preferred = false, language = 'ENG' } = {},
) {
  return `${cui}|${language}|${preferred ? 'P' : 'S'}|L1|PF|S1|Y|A1||||${source}|${termType}|${code}|${text}|0|N||\n`;
}

/** A row of MRREL.RRF, which states the relation of its second concept to its first. */
export function relation(subject, verb, object, source = 'RXNORM') {
  return `${object}|A1|SCUI|RO|${subject}|A2|SCUI|${verb}|R1||${source}|${source}|||N||\n`;
}

/** A row of MRSAT.RRF. */
export function ndc(cui, code) {
  return `${cui}|L1|S1|A1|AUI|1|AT1||NDC|RXNORM|${code}|N||\n`;
}
