// In word2vec's formats a space ends the key. So white space is written as in a URL, and so is a percent
// sign, but only where it could be mistaken for one of these escapes.

export function escapeKey(key: string): string {
  return key.replace(/[ \t\n\r]|%(?=20|09|0A|0D|25)/g, encodeURIComponent);
}

export function unescapeKey(key: string): string {
  return key.includes('%') ? key.replace(/%(20|09|0A|0D|25)/g, decodeURIComponent) : key;
}
