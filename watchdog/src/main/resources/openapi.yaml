# Served at /q/openapi, with the version and the types of event.schema.json added.
openapi: 3.1.0
info:
  title: lockwatch
  description: A watchdog for Hive Metastore locks. Later releases may add fields and enum values.
security: [{token: []}]
paths:
  /api/v1/status:
    get:
      operationId: getStatus
      summary: The mode, the pause, and the health of each source and receiver
      responses:
        "200": {description: The status, content: {application/json: {schema: {$ref: "#/components/schemas/status"}}}}
        default: &problem
          description: An RFC 9457 problem document
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/problem"}}}
  /api/v1/locks:
    get:
      operationId: listLocks
      summary: The locks, zombies first
      parameters:
        - &source {name: source, in: query, schema: {type: string}}
        - {name: table, in: query, description: db.table or db, schema: {type: string}}
        - {name: verdict, in: query, schema: {type: string}}
        - &limit {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 10000}}
        - &cursor {name: cursor, in: query, description: The previous page's next, schema: {type: string}}
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                type: object
                required: [locks, next]
                properties:
                  locks: {type: array, items: &lock {$ref: "#/components/schemas/lock"}}
                  next: &optionalText {type: [string, "null"]}
        default: *problem
  /api/v1/transactions:
    get:
      operationId: listTransactions
      summary: The open transactions, zombies first
      parameters: [*source, *limit, *cursor]
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                type: object
                required: [transactions, next]
                properties:
                  transactions: {type: array, items: {$ref: "#/components/schemas/transaction"}}
                  next: *optionalText
        default: *problem
  /api/v1/chains:
    get:
      operationId: listChains
      summary: Root blockers and zombies, each with the first of its waiters as a tree
      parameters: [*source, *limit]
      responses:
        "200":
          description: The most urgent chains
          content:
            application/json:
              schema:
                type: object
                required: [chains]
                properties:
                  chains: &chains {type: array, items: {$ref: "#/components/schemas/chain"}}
        default: *problem
  /api/v1/events:
    get:
      operationId: listEvents
      summary: The journal, oldest first
      parameters:
        - &after {name: after, in: query, description: An event's id, schema: {type: string}}
        - *limit
        - {name: last, in: query, description: That many of the newest instead, schema: {type: integer, minimum: 1, maximum: 10000}}
      responses:
        "200":
          description: One page
          content:
            application/json:
              schema:
                type: object
                required: [events, next]
                properties:
                  events: {type: array, items: {$ref: "#/components/schemas/event"}}
                  next: *optionalText
        default: *problem
  /api/v1/events/stream:
    get:
      operationId: streamEvents
      summary: The journal as server-sent events, without end
      parameters:
        - *after
        - {name: Last-Event-ID, in: header, description: Wins over after, schema: {type: string}}
      responses:
        "200": {description: One CloudEvent in each message's data, content: {text/event-stream: {schema: {type: string}}}}
        default: *problem
  /api/v1/sources/{source}/locks/{id}:
    parameters: &oneLock
      - {name: source, in: path, required: true, schema: {type: string}}
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getLock
      summary: One lock, with the last heartbeats that were seen
      responses:
        "200":
          description: The lock
          content:
            application/json:
              schema:
                type: object
                required: [lock, heartbeats]
                properties:
                  lock: *lock
                  heartbeats: {type: array, items: {type: string, format: date-time}}
        default: *problem
  /api/v1/sources/{source}/locks/{id}/release:
    parameters: *oneLock
    post:
      operationId: releaseLock
      summary: Releases one lock, and journals who asked and why
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              additionalProperties: false
              properties:
                reason: &reason {type: string, minLength: 1, maxLength: 1000}
                force: {type: boolean, default: false, description: Needed unless the verdict's action is release}
                holder: {type: string, description: "The holder.agent that must still hold it. For a Redisson lock, by default the one last reported"}
      responses:
        "200":
          description: Released
          content:
            application/json:
              schema: {type: object, required: [released, lock], properties: {released: {const: true}, lock: *lock}}
        "404": {<<: *problem, description: The lock is gone}
        "409": {<<: *problem, description: Refused}
        default: *problem
  /api/v1/lost-commits:
    get:
      operationId: listLostCommits
      summary: The lost commits that nobody has acknowledged, oldest first
      responses:
        "200":
          description: At most 1,000
          content:
            application/json:
              schema:
                type: object
                required: [lostCommits]
                properties:
                  lostCommits:
                    type: array
                    items:
                      type: object
                      required: [incident, event]
                      properties: {incident: {type: string}, event: {$ref: "#/components/schemas/event"}}
        default: *problem
  /api/v1/acknowledgements:
    post:
      operationId: acknowledge
      summary: Ends the incident of one lost commit, or of all of a table's, and journals who asked and why
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [reason]
              oneOf: [{required: [incident]}, {required: [source, table]}]
              additionalProperties: false
              properties:
                reason: *reason
                incident: {type: string, description: The incident's key}
                source: {type: string}
                table: {type: string, description: db.table}
      responses:
        "200":
          description: The keys of the incidents that were ended
          content:
            application/json:
              schema: {type: object, required: [acknowledged], properties: {acknowledged: {type: array, items: {type: string}}}}
        "404": {<<: *problem, description: No such lost commit is open}
        default: *problem
  /api/v1/pause:
    post:
      operationId: pause
      summary: Stops automatic releases, across restarts and replicas
      requestBody: &pauseBody
        content: {application/json: {schema: {type: object, additionalProperties: false, properties: {reason: *reason}}}}
      responses: &pauseResponses
        "200":
          description: The new state
          content: {application/json: {schema: {type: object, required: [paused], properties: {paused: {type: boolean}}}}}
        default: *problem
  /api/v1/resume:
    post:
      operationId: resume
      summary: Starts automatic releases again
      requestBody: *pauseBody
      responses: *pauseResponses
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  schemas:
    chain:
      type: object
      required: [lock, waiting]
      properties: {lock: *lock, waiting: *chains}
    problem:
      type: object
      required: [type, title, status, detail]
      properties: {type: {type: string}, title: {type: string}, status: {type: integer}, detail: {type: string}}
    status:
      type: object
      required: [mode, paused, version, sources, receivers]
      properties:
        mode: {enum: [observe, enforce]}
        paused: {type: boolean}
        version: {type: string}
        sources:
          type: array
          items:
            type: object
            required: [name, healthy, problems, capture, streaming, captureReason, leader, locks, zombies, waiters, audit, fence, seesCommitsInFlight]
            properties:
              name: {type: string}
              healthy: {type: boolean}
              problems: {type: array, items: {type: string}}
              capture: {enum: [cdc, poll]}
              streaming: {type: boolean}
              captureReason: *optionalText
              leader: {type: boolean}
              locks: {type: integer}
              zombies: {type: integer}
              waiters: {type: integer}
              seesCommitsInFlight: {type: boolean}
              changes: {type: integer}
              audit:
                type: object
                required: [covered, since, reason]
                properties: {covered: {type: boolean}, since: *optionalText, reason: *optionalText}
              fence:
                type: object
                required: [state, version, provenAt, exempt, detail]
                properties:
                  state: {enum: [absent, broken, unproven, proven]}
                  version: {type: integer}
                  provenAt: *optionalText
                  exempt: {type: array, items: {type: string}}
                  refused: {type: [integer, "null"]}
                  detail: {type: string}
        receivers:
          type: array
          items:
            type: object
            required: [name, healthy, problem, retried, dropped]
            properties:
              name: {type: string}
              healthy: {type: boolean}
              problem: *optionalText
              retried: {type: integer}
              dropped: {type: integer}
              backlog: {type: [integer, "null"]}
