openapi: 3.0.3
info: {title: Lowlight Records Label Services, version: '1.0', description: 'Catalogue, promo and royalties.'}
paths:
  /albums/{id}/tracks:
    get:
      operationId: albumTracks
      summary: Track listing of an album
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /payouts:
    post:
      operationId: payArtists
      summary: Pay a batch of recipients
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                payees:
                  type: array
                  items: {}
                currency: {type: string}
      responses:
        '200': {description: OK}
  /playlists/{id}/tracks:
    post:
      operationId: appendToPlaylist
      summary: Put tracks on a playlist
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
                trackIds:
                  type: array
                  items: {}
      responses:
        '200': {description: OK}
  /tracks:
    get:
      operationId: searchTracks
      summary: Search the catalogue by title or artist
      parameters:
      - name: q
        in: query
        schema: {type: string}
      - name: limit
        in: query
        schema: {type: integer}
      responses:
        '200': {description: OK}
  /sync-deals/{id}/favoured-nations:
    get:
      operationId: mfnTopUp
      summary: Top-up owed so the master fee matches the publisher's
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /deals/{id}/recoup:
    post:
      operationId: recoupAdvance
      summary: Set earnings against the unrecouped advance
      description: Crosses albums where the deal allows it.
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
                period: {type: string}
      responses:
        '200': {description: OK}
  /artists/{id}:
    get:
      operationId: artistProfile
      summary: Artist profile
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /deals/{id}/option:
    post:
      operationId: pickUpOption
      summary: Exercise our option on the next album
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
                advance: {type: number}
      responses:
        '200': {description: OK}
  /leaks/trace:
    post:
      operationId: traceLeak
      summary: Identify which journalist's advance copy leaked
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                audioUrl: {type: string}
                releaseId: {type: string}
      responses:
        '200': {description: OK}
  /audio/conversions:
    post:
      operationId: convertAudio
      summary: Transcode an audio file
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                sourceUrl: {type: string}
                format: {type: string}
                bitrate: {type: integer}
      responses:
        '200': {description: OK}
  /contracts/{id}/send:
    post:
      operationId: sendForSigning
      summary: Send a contract out for e-signature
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
                signers:
                  type: array
                  items: {}
      responses:
        '200': {description: OK}
  /pressings/{id}/verdict:
    post:
      operationId: judgeTestPressing
      summary: Approve or reject the vinyl test pressing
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
                side: {type: string}
                surfaceNoise: {type: string}
                approved: {type: boolean}
      responses:
        '200': {description: OK}
  /fan-lists/{id}/members:
    post:
      operationId: signUpFan
      summary: Subscribe a fan to a mailing list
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
                email: {type: string}
                firstName: {type: string}
      responses:
        '200': {description: OK}
