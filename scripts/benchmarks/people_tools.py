"""Model-written tools for requests that people wrote, each with its intents in SLURP and CLINC."""

from strands import tool

# Each row is a signature, a docstring, and the intents that it serves.
TUNING = (
    ("get_weather(place: str = '')", "Get the weather forecast.", "weather_query weather"),
    ("play_music(query: str = '')", "Play a song, an artist or a genre.", "play_music"),
    ("switch_lights(on: bool)", "Turn the lights on or off.", "iot_hue_lightoff iot_hue_lighton"),
    ("start_vacuum()", "Start the robot vacuum cleaner.", "iot_cleaning"),
    ("get_news(topic: str = '')", "Read the latest news headlines.", "news_query"),
    ("check_email()", "Check the inbox for new emails.", "email_query"),
    ("call_taxi(destination: str = '')", "Book a taxi.", "transport_taxi uber"),
    ("stock_price(company: str = '')", "Get the price of a stock.", "qa_stock"),
    ("flip_coin()", "Flip a coin.", "flip_coin"),
    ("tyre_pressure()", "Report the air pressure in the car's tyres.", "tire_pressure"),
)
HELD_OUT = (
    ("make_coffee()", "Brew a cup of coffee.", "iot_coffee"),
    ("play_podcast(name: str = '')", "Play a podcast episode.", "play_podcasts"),
    ("set_light_colour(colour: str = '')", "Change the lights' colour.", "iot_hue_lightchange"),
    ("traffic_report(route: str = '')", "Tell how the traffic is.", "transport_traffic traffic"),
    ("exchange_rate(pair: str = '')", "Look up a currency's rate.", "qa_currency exchange_rate"),
    ("send_email(text: str = '')", "Send an email to a contact.", "email_sendemail"),
    ("post_update(text: str = '')", "Post a tweet or a status on social media.", "social_post"),
    ("order_food(dish: str = '')", "Order a takeaway for delivery.", "takeaway_order"),
    ("find_phone()", "Find my phone by making it ring.", "find_phone"),
    ("bank_balance()", "Tell how much money is in the bank account.", "balance"),
)


def tools_from(rows):
    for signature, about, _ in rows:
        made = {}
        exec(f"def {signature} -> str:\n    {about!r}\n    return 'Done.'", made)
        yield tool(made[signature.partition("(")[0]])
