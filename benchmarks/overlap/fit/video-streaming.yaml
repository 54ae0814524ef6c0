openapi: 3.0.3
info: {title: Screenside backend, version: '1.0', description: 'Catalogue, playback and membership.'}
paths:
  /assets/{id}/encodes:
    post:
      operationId: startEncode
      summary: Transcode a video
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
                preset: {type: string}
                sourceUrl: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  jobId: {type: string}
  /assets/{id}/subtitles:
    post:
      operationId: addSubtitles
      summary: Upload a subtitle track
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
                language: {type: string}
                file: {type: string}
      responses:
        '200': {description: OK}
  /deals/{id}/recoup:
    post:
      operationId: recoupGuarantee
      summary: Offset viewing hours against a studio's minimum guarantee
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
                quarter: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  unrecouped: {type: number}
  /edge/evict:
    post:
      operationId: evictPaths
      summary: Purge cached files from the CDN
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                paths:
                  type: array
                  items: {}
      responses:
        '200': {description: OK}
  /episodes/{id}/lapsed-music:
    post:
      operationId: flagLapsedMusic
      summary: Order replacement cues for songs whose licence ran out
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
                cueIds:
                  type: array
                  items: {}
      responses:
        '200': {description: OK}
  /live:
    post:
      operationId: openLive
      summary: Create a live stream
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  ingestUrl: {type: string}
                  streamKey: {type: string}
  /live/{id}/overrun:
    post:
      operationId: settleOverrun
      summary: Decide which sponsors are owed airtime after extra time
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
                minutes: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  owed:
                    type: array
                    items: {}
  /memberships/{id}:
    delete:
      operationId: endMembership
      summary: Cancel subscription at period end
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  endsOn: {type: string}
  /profiles/{id}/my-list:
    post:
      operationId: saveTitle
      summary: Add to watchlist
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
                titleId: {type: string}
      responses:
        '200': {description: OK}
  /quota/local-works:
    get:
      operationId: localWorksGap
      summary: Hours of domestic productions we are short of the legal quota
      parameters:
      - name: country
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
                  hoursShort: {type: number}
  /series/{id}/seasons/{n}/episodes:
    get:
      operationId: listEpisodes
      summary: Episodes in a season
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: n
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /titles:
    get:
      operationId: searchTitles
      summary: Search films and series
      parameters:
      - name: q
        in: query
        schema: {type: string}
      - name: genre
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
                  id: {type: string}
                  name: {type: string}
                  year: {type: integer}
  /titles/{id}/holdback-clashes:
    get:
      operationId: holdbackClashes
      summary: Where our launch date collides with a cinema holdback
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: launchDate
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
                  territories:
                    type: array
                    items: {}
