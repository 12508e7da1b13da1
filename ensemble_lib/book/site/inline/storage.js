// The storage as the theme's script gets it. Where the real one is blocked or full, that script
// would stop at its first use, and leave the menu and the search button dead.
/* eslint no-unused-vars: ["error", { caughtErrors: "none" }] */
(function () {
  var held = {};
  return {
    getItem: function (key) {
      try {
        return held[key] || localStorage.getItem(key);
      } catch (error) {
        return null;
      }
    },
    setItem: function (key, value) {
      try {
        localStorage.setItem(key, value);
      } catch (error) {
        held[key] = value;
      }
    }
  };
})
