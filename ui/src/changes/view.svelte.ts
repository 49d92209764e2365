/** How the user likes diffs shown. It lasts for as long as the window. */
export const view = $state({ split: false, ignoreWhitespace: false, fileList: false });
