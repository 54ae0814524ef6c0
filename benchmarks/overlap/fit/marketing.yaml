openapi: 3.0.3
info: {title: Growth Desk, version: '1.0', description: Campaign tooling for the brand team.}
paths:
  /ads/campaigns/{id}:
    patch:
      operationId: update_ad_budget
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
                daily_budget: {type: number}
      responses:
        '200': {description: OK}
  /ambassadors/{id}/cooling-off:
    get:
      operationId: check_rival_endorsement_cooling_off
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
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
                  clear_from: {type: string}
  /audiences/{id}/people:
    post:
      operationId: add_subscriber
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
                first_name: {type: string}
                tags:
                  type: array
                  items: {}
      responses:
        '200': {description: OK}
  /coop/claims/{id}/adjudicate:
    post:
      operationId: rule_on_dealer_ad_reimbursement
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
                logo_share: {type: number}
                tearsheet: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  approved_amount: {type: number}
  /events:
    post:
      operationId: track_user_event
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                user_id: {type: string}
                event: {type: string}
                timestamp: {type: string}
      responses:
        '200': {description: OK}
  /links:
    post:
      operationId: shorten_url
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                url: {type: string}
                slug: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  short_url: {type: string}
  /mailings/{id}/schedule:
    post:
      operationId: schedule_email_campaign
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
                send_at: {type: string}
      responses:
        '200': {description: OK}
  /mailings/{id}/stats:
    get:
      operationId: get_campaign_opens_and_clicks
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
                  opens: {type: integer}
                  clicks: {type: integer}
                  bounces: {type: integer}
  /mascot/bookings:
    post:
      operationId: reserve_mascot_suit_and_handler
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                store: {type: string}
                date: {type: string}
                performer_height_cm: {type: integer}
      responses:
        '200': {description: OK}
  /on-pack/winning-codes/spread:
    post:
      operationId: spread_prizes_across_factory_batches
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                batches:
                  type: array
                  items: {}
                prizes: {type: integer}
      responses:
        '200': {description: OK}
  /optouts:
    post:
      operationId: unsubscribe_email
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                email: {type: string}
      responses:
        '200': {description: OK}
  /samples/leftovers:
    post:
      operationId: reroute_short_dated_samples_to_street_teams
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                best_before: {type: string}
                pallets: {type: integer}
      responses:
        '200': {description: OK}
  /social/posts:
    post:
      operationId: publish_social_post
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                channel: {type: string}
                text: {type: string}
                image_url: {type: string}
      responses:
        '200': {description: OK}
