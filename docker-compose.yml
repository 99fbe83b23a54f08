# A server with house bots, a Mosquitto broker for its feed, and one more bot: docker compose up --build
# Both ports are open to this machine alone. The broker lets anyone in, so keep its port that way.
name: plyhall

services:
  server:
    build: .
    command: [serve]
    environment:
      PLYHALL_HOST: 0.0.0.0
      PLYHALL_PUBLIC_URL: http://127.0.0.1:8765
      PLYHALL_MQTT: mqtt://mosquitto:1883
      PLYHALL_MQTT_NAME: main
    ports: ["127.0.0.1:8765:8765"]
    volumes: ["server:/data"]
    init: true
    restart: unless-stopped
    depends_on: [mosquitto]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8765/healthz')"]
      interval: 5s
      start_period: 20s

  mosquitto:
    image: eclipse-mosquitto:2
    configs:
      - source: mosquitto
        target: /mosquitto/config/mosquitto.conf
    ports: ["127.0.0.1:1883:1883"]
    restart: unless-stopped

  bot:
    build: .
    command: [bot, search]
    environment:
      PLYHALL_SERVER: ws://server:8765
      PLYHALL_NAME: searcher
    volumes: ["bot:/data"] # keeps its token
    init: true
    restart: unless-stopped
    depends_on:
      server:
        condition: service_healthy

configs:
  mosquitto:
    content: |
      listener 1883
      allow_anonymous true
      set_tcp_nodelay true

volumes:
  server:
  bot:
