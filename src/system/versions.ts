/** A pre-release comes before its release. */
export function isOlder(a: string, b: string): boolean {
  const sortable = (version: string): string => (version.includes("-") ? version.replace("-", " a") : `${version} z`);
  return sortable(a).localeCompare(sortable(b), "en", { numeric: true }) < 0;
}
