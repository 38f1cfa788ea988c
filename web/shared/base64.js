/** Decode base64, the encoding in which Python sends weights and images. */
export function decodeBase64(base64) {
  const binaryString = atob(base64); // one character per byte
  const bytes = new Uint8Array(binaryString.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binaryString.charCodeAt(i);
  return bytes;
}
