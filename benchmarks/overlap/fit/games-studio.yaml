openapi: 3.0.3
info: {title: liveops, version: '1.0', description: Player services and studio tools.}
paths:
  /boards/{board}:
    get:
      operationId: topScores
      summary: Leaderboard top N
      parameters:
      - name: board
        in: path
        required: true
        schema: {type: string}
      - name: limit
        in: query
        schema: {type: integer}
      responses:
        '200': {description: OK}
  /boards/{board}/scores:
    post:
      operationId: postScore
      summary: Submit score
      parameters:
      - name: board
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                playerId: {type: string}
                score: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  rank: {type: integer}
  /bosses/{id}/enrage/simulate:
    post:
      operationId: simEnrage
      summary: Test which party builds beat the enrage timer
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                gearLevel: {type: integer}
      responses:
        '200': {description: OK}
  /chat/screen:
    post:
      operationId: screenChat
      summary: Check message for abuse
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                text: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  toxicity: {type: number}
  /crashes:
    get:
      operationId: crashes
      summary: Crash groups by release
      parameters:
      - name: release
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  stack: {type: string}
                  count: {type: integer}
  /credits/eligibility:
    post:
      operationId: creditRoll
      summary: Decide which leavers appear in the end credits
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                project: {type: string}
                minMonths: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  names:
                    type: array
                    items: {}
  /economy/dupes/unwind:
    post:
      operationId: unwindDupe
      summary: Trace duplicated ore through crafting and melt the results
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                exploitId: {type: string}
      responses:
        '200': {description: OK}
  /iap/verify:
    post:
      operationId: verifyReceipt
      summary: Validate store purchase receipt
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                receipt: {type: string}
                platform: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  valid: {type: boolean}
  /players/{id}/achievements/{key}:
    post:
      operationId: unlock
      summary: Unlock achievement
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: key
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /players/{id}/ban:
    post:
      operationId: ban
      summary: Ban player
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                reason: {type: string}
                days: {type: integer}
      responses:
        '200': {description: OK}
  /players/{id}/friends:
    get:
      operationId: friends
      summary: Friend list
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /realms/{id}/siege/truce:
    post:
      operationId: truce
      summary: Force a truce between guilds besieging a keep
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                keepId: {type: string}
                hours: {type: integer}
      responses:
        '200': {description: OK}
  /vo/pickups:
    get:
      operationId: pickups
      summary: Lines an actor must re-record after script edits
      parameters:
      - name: actor
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  lines:
                    type: array
                    items: {}
