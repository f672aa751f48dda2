/** Uses the browser's storage. Gives undefined where that is full or forbidden, or an entry is unreadable. */
export function withStorage<T>(action: (storage: Storage) => T): T | undefined {
  try {
    return action(localStorage);
  } catch {
    return undefined;
  }
}
