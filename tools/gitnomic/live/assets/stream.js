// The server's events. Over HTTP/1.1 a browser opens six connections to a host, and six tabs with a
// stream each would leave none for a move. So this runs once, as a shared worker, for all the tabs.
// Where there are no shared workers a page loads it, and listens only while it can be seen.

function gnListen(address, tell) {
  let source, timer;
  function open() {
    source = new EventSource(address);
    source.onmessage = (event) => tell(JSON.parse(event.data));
    source.onerror = () => {
      tell({ away: true });
      // A browser tries again by itself after a dropped connection, but not after a proxy's error.
      if (source.readyState === EventSource.CLOSED) timer = setTimeout(open, 3000);
    };
  }
  open();
  return () => {
    clearTimeout(timer);
    source.close();
  };
}

if (!self.document) {
  const address = new URL("../../api/events", location).href;
  const channel = new BroadcastChannel(address);
  let last, stop;
  const listen = () => (stop = gnListen(address, (event) => channel.postMessage((last = event))));
  onconnect = ({ ports: [port] }) => {
    if (last) port.postMessage({ ...last, news: [], first: true });
    // After a phone has slept, the connection may be dead and not know it.
    port.onmessage = () => {
      stop();
      listen();
    };
  };
  listen();
} else {
  self.gnListen = gnListen;
}
