// Each message's translation, by its English. display/modules.py puts the reader's language here.
export const MESSAGES = {};
