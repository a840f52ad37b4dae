"""One connection to a broker: paho, driven by the asyncio loop instead of by a thread of its own.

`publish` writes straight to a socket that never blocks, so no thread has to wake between a press and its
message. Only dialling can block, and it has a thread. A connection never reconnects, so nothing
that was published to an absent broker can turn up later on top of newer state.
"""

import asyncio
import os
import secrets
import socket
import ssl
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self, cast

from paho.mqtt.client import Client, DisconnectFlags, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties, VariableByteIntegers
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from tabletally.mqtt.broker import Broker, BrokerTrouble
from tabletally.mqtt.outbox import Message, Outbox
from tabletally.util.tcp_probes import probe_when_quiet

MAX_PACKET_BYTES = 128 * 1024
MAX_UNSENT_BYTES = 1024 * 1024
DIAL_SECONDS = 2
ANSWER_SECONDS = 10
KEEPALIVE_SECONDS = 15
MESSAGES_AT_A_TIME = 16  # then the loop gets on with something else

_CONNECT = 0  # stands for the packet number that CONNECT lacks
_MAYBE_TLS = "hung up at once. If that port needs TLS, use mqtts://"
_NONSENSE = "answers in another protocol, so it may be no MQTT broker"


class _Client(Client):
    received: list[Message]

    def _handle_publish(self) -> MQTTErrorCode:
        """Steps over the MQTT 5 properties, which the table never uses. It subscribes only at QoS 0.

        paho takes longer to read them than the table takes to play a command. It also hangs up at some
        that Mosquitto passes on, which would let any publisher throw us off.
        """
        packet, is_retained = self._in_packet["packet"], bool(self._in_packet["command"] & 1)
        topic_ends = 2 + int.from_bytes(packet[:2])
        length, digits = VariableByteIntegers.decode(packet[topic_ends : topic_ends + 4])  # type: ignore[no-untyped-call]
        payload = bytes(packet[topic_ends + digits + length :])
        self.received.append(Message(packet[2:topic_ends].decode(), payload, is_retained))
        return MQTTErrorCode.MQTT_ERR_SUCCESS


class Connection:
    outbox: Outbox  # once it is open

    def __init__(
        self,
        broker: Broker,
        on_message: Callable[[Message], None],
        will: tuple[str, bytes] | None = None,
        on_refusal: Callable[[], None] | None = None,
    ) -> None:
        """`on_refusal` is called when what the `outbox` cannot deliver may have changed."""
        self._on_refusal = on_refusal
        self._broker, self._on_message, self._will = broker, on_message, will
        self._loop = asyncio.get_running_loop()
        self.lost: asyncio.Future[BrokerTrouble] = self._loop.create_future()
        self.drained = asyncio.Event()
        """Clear while the broker is not taking what we write."""
        self.drained.set()
        self._socket: socket.socket | None = None
        self._unsent_bytes = 0
        self._answers: dict[int | None, asyncio.Future[Any]] = {}
        self._accepted = self._writing = False
        self._why_closed = ""

        # Any login could throw us off by using our client id, so it must not be guessable.
        self._client = client = _Client(CallbackAPIVersion.VERSION2, secrets.token_hex(11), protocol=MQTTv5)
        client.connect_timeout = DIAL_SECONDS
        client.username_pw_set(broker.username, broker.password)
        if broker.tls:
            client.tls_set_context(broker.tls)
        if will:
            client.will_set(*will, retain=True)
        client.on_connect = lambda _c, _u, _flags, *answer: self._note_answer(_CONNECT, answer)
        client.on_subscribe = client.on_unsubscribe = lambda _c, _u, mid, reasons, _: self._note_answer(
            mid, reasons
        )
        client.on_disconnect = lambda _c, _u, flags, reason, _: self._note_disconnect(flags, reason)
        client.received = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._socket:
            if self._will:
                self._client.publish(*self._will, retain=True)
            self._client.disconnect()
        self.lose("is no longer wanted")

    def lose(self, trouble: BrokerTrouble | str) -> None:
        self._release_socket()
        self.drained.set()
        if not self.lost.done():
            self.lost.set_result(self._broker.trouble(trouble) if isinstance(trouble, str) else trouble)

    async def open(self) -> None:
        threading.Thread(target=self._dial, name="mqtt-dial", daemon=True).start()
        reason, limits = await self._answer(_CONNECT)
        if reason.is_failure:
            raise self._broker.refused(reason)
        self.outbox = Outbox(self._client, limits, self._on_refusal)
        self._accepted = True

    async def subscribe(self, topic: str, *, retained: bool = True, needed: bool = True) -> None:
        """Hear others' messages. QoS 0 loses none on a live connection, and needs no queue in the broker."""
        handling = (
            SubscribeOptions.RETAIN_SEND_ON_SUBSCRIBE if retained else SubscribeOptions.RETAIN_DO_NOT_SEND
        )
        _, mid = self._client.subscribe(
            topic, options=SubscribeOptions(noLocal=True, retainHandling=handling)
        )
        self._check_socket()
        (reason,) = await self._answer(mid)
        if reason.is_failure and needed:
            raise self._broker.trouble(f"does not let this login read {topic}")

    def publish(self, topic: str, payload: bytes, *, retain: bool = False) -> None:
        if self._socket is None or not self._accepted:
            return
        if self.drained.is_set():
            self._unsent_bytes = 0
        self._unsent_bytes += len(topic) + len(payload)
        if self._unsent_bytes > MAX_UNSENT_BYTES:
            self.lose("is not keeping up")
        else:
            self.outbox.add(Message(topic, payload, retain))
            self._check_socket()

    def give_way(self) -> None:
        """Linux often wakes a broker on the writer's own core, where it would wait for the pods' screens."""
        if sys.platform == "linux":
            os.sched_yield()

    def retry_forbidden(self) -> None:
        if self._socket:
            self.outbox.retry()
            self._check_socket()

    async def sync(self) -> None:
        """Returns once the broker has all that was published, and all that it had for us has arrived."""
        while True:
            all_sent = not self.outbox.waiting
            _, mid = self._client.unsubscribe("nothing")  # every broker answers this, even one without QoS 1
            self._check_socket()
            await self._answer(mid)
            if all_sent:
                return

    def probe_every_second(self) -> None:
        """Have the kernel notice at once a broker that lost power and came back without hanging up."""
        if self._socket:
            probe_when_quiet(self._socket, 1, KEEPALIVE_SECONDS)

    def _dial(self) -> None:
        limits = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
        limits.MaximumPacketSize = MAX_PACKET_BYTES
        host, port, _ = self._broker.address
        failure = None
        try:
            self._client.connect(host, port, KEEPALIVE_SECONDS, properties=limits)
        except OSError as error:
            failure = self._broker.unreachable(error)
        with suppress(RuntimeError):  # the program has ended meanwhile
            self._loop.call_soon_threadsafe(self._use_socket, failure)

    def _use_socket(self, failure: BrokerTrouble | None) -> None:
        connection = cast(socket.socket | None, self._client.socket())
        if self.lost.done():
            self._client.disconnect()
        elif connection is None:
            self.lose(failure or "hung up")
        else:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._socket = connection
            self._client.on_socket_close = lambda *_: self._release_socket()
            self._loop.add_reader(connection, self._read)
            self._keep_alive()

    def _read(self) -> None:
        try:
            for count in range(MESSAGES_AT_A_TIME):
                if self._client.loop_read() == MQTTErrorCode.MQTT_ERR_PROTOCOL and not self._accepted:
                    self.lose(_NONSENSE)
                if len(self._client.received) <= count:
                    break
        except Exception:  # paho's parser raises all sorts at nonsense
            self.lose(_NONSENSE)
        if self._socket and self._accepted:
            self.outbox.send()
        self._check_socket()
        if isinstance(self._socket, ssl.SSLSocket) and self._socket.pending():
            self._loop.call_soon(self._read)  # already decrypted, so the loop would not see it
        received, self._client.received = self._client.received, []
        for message in received:
            self._on_message(message)

    def _write(self) -> None:
        self._client.loop_write()
        self._check_socket()

    def _keep_alive(self) -> None:
        if self._socket:
            self._loop.call_later(KEEPALIVE_SECONDS / 5, self._keep_alive)
            self._client.loop_misc()
            self._check_socket()

    def _check_socket(self) -> None:
        """After any call to paho: has it hung up, or is there more to write than the broker would take?"""
        if self._socket is None:
            self.lose(self._why_closed or ("hung up" if self._accepted or self._broker.tls else _MAYBE_TLS))
            return
        if self._client.want_write() != self._writing:
            self._writing = not self._writing
            if self._writing:
                self._loop.add_writer(self._socket, self._write)
            else:
                self._loop.remove_writer(self._socket)
        if self._writing or (self._accepted and self.outbox.waiting):
            self.drained.clear()
        else:
            self.drained.set()

    async def _answer(self, mid: int | None) -> Any:
        answer = self._answers[mid] = self._loop.create_future()
        await asyncio.wait([answer, self.lost], timeout=ANSWER_SECONDS, return_when="FIRST_COMPLETED")
        if answer.done():
            return answer.result()
        self.lose("does not answer")
        raise self.lost.result()

    def _note_answer(self, mid: int, answer: object) -> None:
        if waiting := self._answers.pop(mid, None):
            waiting.set_result(answer)

    def _note_disconnect(self, flags: DisconnectFlags, reason: ReasonCode) -> None:
        if flags.is_disconnect_packet_from_server and reason.is_failure:
            self._why_closed = f"hung up, saying: {str(reason).lower()}"

    def _release_socket(self) -> None:
        if self._socket:
            self._loop.remove_reader(self._socket)
            self._loop.remove_writer(self._socket)
            self._socket.close()
            self._socket = None
