openapi: 3.0.3
info: {title: Harbour Town FC Club API, version: '1.0'}
paths:
  /players/{id}/stats:
    get:
      description: Goals, assists and minutes for a player.
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: season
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
                  goals: {type: integer}
                  assists: {type: integer}
                  minutes: {type: integer}
  /pitch/lamp-plan:
    post:
      description: Positions the grow lamps over worn and shaded turf before the next home game.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                wornZones:
                  type: array
                  items: {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  moves:
                    type: array
                    items: {}
  /fixtures:
    get:
      description: Upcoming matches for a team in a season.
      parameters:
      - name: team
        in: query
        schema: {type: string}
      - name: season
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
                  fixtures:
                    type: array
                    items: {}
  /tickets/scan:
    post:
      description: Checks a ticket barcode at the gate and marks it used.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                barcode: {type: string}
                gate: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  admitted: {type: boolean}
  /season-seats/{id}/inherit:
    post:
      description: Passes a late member's seat and years of standing to a relative.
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
                relativeId: {type: string}
      responses:
        '200': {description: OK}
  /players/{id}/return-to-play:
    post:
      description: Moves a concussed player to the next stage on the doctor's say-so.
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
                stage: {type: integer}
                symptomFree: {type: boolean}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  earliestMatch: {type: string}
  /league/table:
    get:
      description: Current league standings.
      parameters:
      - name: season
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
                  rows:
                    type: array
                    items: {}
  /transfers/{id}/sell-on:
    get:
      description: What we are owed when a former academy player is sold again.
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: fee
        in: query
        schema: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  owed: {type: number}
  /members/password-reset:
    post:
      description: Emails a link to choose a new password.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                email: {type: string}
      responses:
        '200': {description: OK}
  /shop/baskets/{id}/items:
    post:
      description: Adds a product to the basket.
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
                sku: {type: string}
                qty: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: {type: number}
  /shop/products:
    get:
      description: Lists what is on sale in the club shop.
      parameters:
      - name: category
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
                  products:
                    type: array
                    items: {}
  /away-ballots/{id}/run:
    post:
      description: Shares out the away end by loyalty points, penalising past no-shows.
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
                seats: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  cutoffPoints: {type: integer}
  /streams:
    post:
      description: Creates a live video stream and returns its ingest key.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                title: {type: string}
                startsAt: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  streamKey: {type: string}
                  playbackUrl: {type: string}
