const longestCause = 600;

/** The last state of Spark's progress bar, which looks like `[Stage 3:==>   (1 + 2) / 4]`, a stage or more a line. */
export function readProgress(text: string): { done: number; running: number; total: number } | undefined {
  const bar = text.split('\r').findLast((line) => line.includes('[Stage '));
  if (bar === undefined) return undefined;
  const stages = [...bar.matchAll(/\((\d+) \+ (\d+)\) \/ (\d+)\]/g)];
  const sum = (part: number) => stages.reduce((total, stage) => total + Number(stage[part]), 0);
  return { done: sum(1), running: sum(2), total: sum(3) };
}

/** The line of Spark's log that best says what went wrong, or `''`. */
export function causeIn(messages: string): string {
  const lines = messages
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter((line) => line !== '' && !/^(at |\.\.\. \d+ more|\[Stage |Time taken|WARNING: )/.test(line));
  const condition = /\[[A-Z]+(_[A-Z_.]+)\] .*/;
  const cause =
    condition.exec(lines.find((line) => condition.test(line)) ?? '')?.[0] ??
    lines.find(
      (line) => /Exception|\bError\b|JAVA_HOME|No such file/.test(line) && !/\b(WARN|INFO)\b/.test(line),
    ) ??
    lines.findLast((line) => /\bERROR\b/.test(line) && !/log level/i.test(line));
  return cause?.slice(0, longestCause) ?? '';
}
