// Starts the lab, or says in plain text why it cannot. Written for browsers too old to run it.
(function () {
  var main = document.currentScript.getAttribute("data-main");
  var worker = document.currentScript.getAttribute("data-worker");

  // A host page may post before the lab's script has arrived. embed/messages.ts takes these over.
  window.earlyMessages = [];
  addEventListener("message", function (event) {
    if (window.earlyMessages) window.earlyMessages.push(event);
  });

  function showError(reason) {
    document.documentElement.setAttribute("data-engine", "failed");
    var message = document.createElement("p");
    message.setAttribute("role", "alert");
    message.style.cssText = "max-width:34em;margin:20vh auto;padding:1em;font:18px/1.5 sans-serif";
    message.textContent = reason;
    document.body.textContent = "";
    document.body.appendChild(message);

    // A host page waits for an answer to each of its messages.
    function replyWithError(event) {
      if (!event.source || !event.data || event.data.type !== "boosting-lab:set") return;
      var reply = { type: "boosting-lab:error", id: event.data.id, message: reason };
      event.source.postMessage(reply, event.origin === "null" ? "*" : event.origin);
    }
    window.earlyMessages.forEach(replyWithError);
    window.earlyMessages = null;
    addEventListener("message", replyWithError);
  }

  document.addEventListener("DOMContentLoaded", function () {
    var script = document.createElement("script");
    var requiredApis = ["WebAssembly", "Worker", "DecompressionStream", "structuredClone"];
    var missing = requiredApis.filter(function (name) {
      return !window[name];
    });
    if (missing.length) {
      showError(
        "This browser cannot run Boosting Lab: it lacks " + missing.join(", ") + ". " +
          "Use a current Chrome, Edge, Firefox or Safari."
      );
    } else if (location.protocol === "file:") {
      showError("Boosting Lab cannot run from a file. Run boosting-lab, or put it on a web server.");
    } else if (window.origin === "null") {
      // With an opaque origin no worker can start, even where the host lets the script load.
      showError("Boosting Lab's frame needs sandbox=\"allow-scripts allow-same-origin\".");
    } else {
      script.type = "module";
      script.src = main;
      script.onerror = function () {
        showError("Boosting Lab could not be downloaded. Check your connection and reload the page.");
      };
      document.head.appendChild(script);
      // A worker cannot start while the page is busy with its first render, so one is created now.
      // It waits for rpc/client.ts. A lab in a frame may never be scrolled to, and gets none.
      if (window.parent === window) {
        window.earlyWorker = new Worker(worker, { type: "module" });
        window.earlyWorker.onerror = function () {
          window.earlyWorker = undefined;
        };
      }
    }
  });
})();
