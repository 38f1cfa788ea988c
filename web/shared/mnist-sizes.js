export const IMAGE_SIZE = 28; // the width and height of an MNIST image, in pixels
export const PIXEL_COUNT = IMAGE_SIZE * IMAGE_SIZE;
export const CLASS_COUNT = 10; // the digits 0 to 9
