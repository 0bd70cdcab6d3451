/** The address without its last slash. React Native's URL can't parse one. */
export function checkedBaseUrl(baseUrl: string): string {
  if (!/^https?:\/\/[^/?#\s]+(\/[^?#\s]*)?$/.test(baseUrl)) {
    throw new TypeError(`baseUrl must be like "https://example.com/brew", not "${baseUrl}".`);
  }
  return baseUrl.replace(/\/$/, "");
}
