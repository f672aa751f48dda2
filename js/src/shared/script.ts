/** Runs the text of a module, and gives its exports. */
export async function importScript<Exports>(script: BlobPart): Promise<Exports> {
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  try {
    return await import(url);
  } finally {
    URL.revokeObjectURL(url);
  }
}
