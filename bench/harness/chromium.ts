import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** Starts the Chromium on the PATH, or the one that CHROMIUM names, with its own traffic turned off. */
export function launchChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
    ],
  });
}
